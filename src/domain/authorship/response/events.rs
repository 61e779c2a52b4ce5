//! Server-sent events, read a line at a time so that the caller keeps the bytes.

use serde_json::Value;

#[derive(Debug, Default)]
pub struct Events {
    data: Vec<u8>,
}

impl Events {
    /// The data of each event in a whole stream.
    pub fn all_in(stream: &[u8]) -> impl Iterator<Item = Value> {
        let mut events = Self::default();
        stream.split(|&byte| byte == b'\n').chain([&[][..]]).filter_map(move |line| events.line(line))
    }

    /// Takes one line. The blank line that ends an event gives its data, if that is JSON.
    pub fn line(&mut self, line: &[u8]) -> Option<Value> {
        let line = line.trim_ascii_end();
        if let Some(data) = line.strip_prefix(b"data:") {
            self.data.extend_from_slice(data);
            self.data.push(b'\n');
        }
        if !line.is_empty() {
            return None;
        }
        let value = serde_json::from_slice(&self.data).ok();
        self.data.clear();
        value
    }
}
