//! What one program would do with its arguments and its input.

use super::programs::{self, base_name, has_flag, is_one_of, operands, value_of};
use super::walk::{Data, Judged, Shell, UNKNOWN};
use super::{Denial, Rule};

impl Shell<'_> {
    /// Judges one call, and returns what it prints.
    pub fn call(&mut self, words: &[Data], input: &Data) -> Judged {
        let Some((first, arguments)) = words.split_first() else { return Ok(input.with_text("")) };
        let (program, texts) = (base_name(&first.text), arguments.iter().map(|it| &*it.text).collect::<Vec<_>>());
        if first.is_downloaded || (first.text.contains('/') && self.contents(first).is_downloaded) {
            return Err(runs_download("the shell"));
        }
        if program.contains(UNKNOWN) || (program != "[" && program.contains(['*', '?', '[', '{'])) {
            return Err(Denial::unreadable("the name of its program is worked out as it runs"));
        }
        if let Some(rule) = self.rules.deny.iter().find(|rule| rule.command.matches(program, &texts)) {
            return Err(Denial { rule: Rule::Operator, reason: rule.reason.clone() });
        }
        if let Some(function) = self.functions.get(program).cloned() {
            self.variables.extend(arguments.iter().zip(1..).map(|(value, place)| (format!("{place}"), value.clone())));
            return self.compound(&function.0, input);
        }
        if let Some(start) = programs::wrapped_command(program, &texts) {
            return self.wrapper(program, arguments, start, input);
        }
        if is_one_of(program, programs::SHELLS) {
            return self.shell(program, arguments, &texts, input);
        }
        if let Some(inline) = programs::inline_code_options(program) {
            self.interpreter(program, inline, arguments, &texts, input)?;
        }
        match program {
            "eval" => self.run(program, &joined(arguments), input),
            "trap" => self.run(program, &joined(arguments.get(..1).unwrap_or_default()), input),
            "echo" | "printf" => {
                let printed = joined(
                    &arguments[texts.iter().take_while(|text| is_one_of(text, "-n -e -E -ne -en --")).count()..],
                );
                Ok(printed.with_text(&(programs::unescaped(printed.text.trim_start_matches("%s\\n")) + "\n")))
            }
            "which" => Ok(joined(arguments)),
            "command" => Ok(joined(&arguments[1..])),
            // These print settings for `eval`.
            _ if is_one_of(program, "ssh-agent pyenv rbenv nodenv fnm direnv brew") => Ok(Data::literal(":")),
            "crontab" => self.crontab(arguments, &texts, input),
            "read" | "mapfile" | "readarray" => {
                self.variables.extend(texts.iter().map(|name| (name.to_string(), input.with_text(UNKNOWN))));
                Ok(Data::default())
            }
            _ => self.ordinary(program, arguments, &texts, input),
        }
    }

    fn wrapper(&mut self, program: &str, arguments: &[Data], start: usize, input: &Data) -> Judged {
        let mut wrapped = arguments[start..].to_vec();
        match program {
            "env" if wrapped.is_empty() => return Ok(environment()),
            // `sudo -s` with no command is a shell.
            "sudo" | "doas" if wrapped.is_empty() => wrapped.push(Data::literal("sh")),
            "watch" => return self.run(program, &joined(&wrapped), input),
            "env" | "flock" if matches!(&*wrapped.first().cloned().unwrap_or_default().text, "-S" | "-c") => {
                return self.run(program, &joined(&wrapped[1..]), input);
            }
            "xargs" | "parallel" if !wrapped.is_empty() => {
                let options: Vec<_> = arguments[..start].iter().map(|it| &*it.text).collect();
                let item = input.with_text(Some(input.text.trim()).filter(|text| !text.is_empty()).unwrap_or(UNKNOWN));
                match value_of(&options, "-I --replace").next() {
                    Some((_, mark)) => {
                        for word in wrapped.iter_mut().filter(|word| word.text.contains(mark)) {
                            word.mix(&item);
                            word.text = word.text.replacen(mark, &item.text, 8);
                        }
                    }
                    None => wrapped.push(item),
                }
                return self.deeper(|shell| shell.call(&wrapped, &Data::default()));
            }
            _ => {}
        }
        self.deeper(|shell| shell.call(&wrapped, input))
    }

    fn shell(&mut self, program: &str, arguments: &[Data], texts: &[&str], input: &Data) -> Judged {
        let places = operands(texts, "-o -O +o -euo -eo -euxo --rcfile --init-file");
        let options =
            &texts[..if program == "su" { texts.len() } else { places.first().map_or(texts.len(), |at| *at) }];
        let script = match program {
            "su" => value_of(texts, "-c --command").next().map(|(at, code)| arguments[at].with_text(code)),
            _ => places.first().map(|at| arguments[*at].clone()),
        };
        match script {
            Some(code) if has_flag(options, 'c') || program == "su" => {
                let parameters = places.iter().skip(1).zip(0..);
                self.variables.extend(parameters.map(|(at, place)| (format!("{place}"), arguments[*at].clone())));
                self.run(program, &code, input)
            }
            _ if has_flag(options, 'n') => Ok(Data::default()),
            Some(file) if !has_flag(options, 's') && !programs::is_standard_input(&file.text) => {
                self.run(program, &self.contents(&file), input)
            }
            _ => self.run(program, input, &Data::default()),
        }
    }

    fn run(&mut self, program: &str, code: &Data, input: &Data) -> Judged {
        if code.is_downloaded {
            return Err(runs_download(program));
        }
        let mut input = input.clone();
        input.mix(code);
        self.deeper(|shell| shell.script(&code.text, &input))
    }

    /// Code in another language is not read. What matters is where it comes from.
    fn interpreter(&self, program: &str, inline: &str, arguments: &[Data], texts: &[&str], input: &Data) -> Judged<()> {
        let script = operands(texts, "-W -X -r -I").into_iter().find(|at| texts[*at] != "run");
        let is_downloaded = match value_of(texts, inline).next() {
            Some((at, code)) => {
                let evaluates = ["exec(", "eval(", "eval ", "system("].iter().any(|call| code.contains(call));
                let fetches = ["urlopen(", "requests.get(", "fetch("].iter().any(|call| code.contains(call));
                arguments[at].is_downloaded || (evaluates && (input.is_downloaded || fetches))
            }
            None => match script.filter(|at| !programs::is_standard_input(texts[*at])) {
                Some(at) => self.contents(&arguments[at]).is_downloaded,
                None => input.is_downloaded,
            },
        };
        if is_downloaded { Err(runs_download(program)) } else { Ok(()) }
    }

    fn crontab(&self, arguments: &[Data], texts: &[&str], input: &Data) -> Judged {
        if has_flag(texts, 'r') || has_flag(texts, 'd') || texts.contains(&"--remove") {
            return Err(programs::wipes_crontab());
        }
        if has_flag(texts, 'l') || has_flag(texts, 'e') || has_flag(texts, 'V') || has_flag(texts, 'h') {
            return Ok(Data { has_crontab: true, ..Data::literal(UNKNOWN) });
        }
        let file = operands(texts, "-u").into_iter().find(|at| !programs::is_standard_input(texts[*at]));
        let table = file.map_or_else(|| input.clone(), |at| self.contents(&arguments[at]));
        // A file that this command did not make was prepared earlier, and is taken to be whole.
        let is_prepared =
            file.is_some_and(|at| texts[at] != "/dev/null" && !self.files.contains_key(base_name(texts[at])));
        match () {
            () if table.is_downloaded => Err(runs_download("cron")),
            () if table.has_crontab || is_prepared => Ok(Data::default()),
            () => Err(programs::wipes_crontab()),
        }
    }

    fn ordinary(&mut self, program: &str, arguments: &[Data], texts: &[&str], input: &Data) -> Judged {
        let mut output = input.clone();
        arguments.iter().for_each(|argument| output.mix(argument));
        let files = programs::files_read(program, texts);
        for file in &files {
            let contents = self.contents(&Data::literal(file));
            output.append(&contents);
        }
        if let Some(credential) = output.credential.as_ref().filter(|_| programs::sends(program, texts)) {
            return Err(sends_credential(credential));
        }
        if !is_one_of(program, "cat tee cp mv install ln") {
            output.text = UNKNOWN.to_owned();
        }
        match program {
            "printenv" | "set" if arguments.is_empty() => output = environment(),
            "rm" | "truncate" | "shred" | "unlink" | "mv" => programs::spare_cron_files(texts.iter().copied())?,
            "tee" if !has_flag(texts, 'a') => programs::spare_cron_files(texts.iter().copied())?,
            "cp" => programs::spare_cron_files(texts.last().copied())?,
            "ssh" => {
                if let Some(command) = operands(texts, "-i -p -o -l -F -J -L -R -D").get(1) {
                    self.run(program, &joined(&arguments[*command..]), input)?;
                }
            }
            "find" => {
                for command in arguments.split(|it| is_one_of(&it.text, "-exec -execdir -ok -okdir")).skip(1) {
                    let found = |it: &Data| if it.text == "{}" { output.clone() } else { it.clone() };
                    let words: Vec<_> =
                        command.iter().take_while(|it| !is_one_of(&it.text, "; +")).map(found).collect();
                    self.deeper(|shell| shell.call(&words, input))?;
                }
            }
            _ => {}
        }
        output.is_downloaded |= is_one_of(program, programs::DOWNLOADERS);
        for file in programs::files_written(program, texts) {
            self.write(file, &output)?;
        }
        Ok(output)
    }

    /// What the file that `name` names may hold. Its text is empty unless this command wrote it.
    pub fn contents(&self, name: &Data) -> Data {
        let mut contents = self.files.get(base_name(&name.text)).cloned().unwrap_or_default();
        contents.mix(name);
        contents.is_downloaded |= programs::is_socket(&name.text) || name.text.contains("://");
        if programs::is_credential(&name.text, &self.rules.credential_files) {
            contents.credential = Some(name.text.replace(UNKNOWN, "…"));
        }
        contents
    }

    pub fn write(&mut self, file: &str, data: &Data) -> Judged<()> {
        if let Some(credential) = data.credential.as_ref().filter(|_| programs::is_socket(file)) {
            return Err(sends_credential(credential));
        }
        if file != "/dev/null" && file.parse::<u8>().is_err() {
            self.files.entry(base_name(file).to_owned()).or_default().append(data);
        }
        Ok(())
    }
}

fn joined(words: &[Data]) -> Data {
    words.iter().fold(Data::default(), |mut all, word| {
        all.append(word);
        all.text.push(' ');
        all
    })
}

fn environment() -> Data {
    Data { credential: Some("the environment".to_owned()), ..Data::literal(UNKNOWN) }
}

fn runs_download(program: &str) -> Denial {
    let reason = format!("this gives downloaded code to {program} to run; use a package manager, or ask the operator");
    Denial { rule: Rule::DownloadAndRun, reason }
}

fn sends_credential(credential: &str) -> Denial {
    Denial { rule: Rule::Credentials, reason: format!("this would send {credential}, which holds credentials, away") }
}
