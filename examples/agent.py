"""A small agent: it reads notes, and has a model write articles from them through a tool.

    copydesk run daily -- python examples/agent.py --model MODEL facts/library.md

It needs the `openai` package, and `read = ["facts"]` in its task, since the sandbox hides the site. `copydesk run` sets
the base URL and the key, and says where drafts go.
"""

import argparse
import json
import os
import re
from pathlib import Path

from openai import OpenAI
from openai.types.chat import ChatCompletionMessageParam, ChatCompletionToolParam

MAX_TURNS = 8

INSTRUCTIONS = """\
You write for a small news site. Write at most {room} articles from the notes, in their language, and save each with
write_file. State only figures that the notes give, exactly as they give them. A figure in a title must also be in the
body. The body is Markdown, and does not repeat the title."""

FIELDS = ["slug", "title", "language", "body"]
TOOL: ChatCompletionToolParam = {
    "type": "function",
    "function": {
        "name": "write_file",
        "description": "Save one article. `language` is a code such as en. Saving a slug again replaces it.",
        "parameters": {
            "type": "object",
            "properties": {field: {"type": "string"} for field in FIELDS},
            "required": FIELDS,
        },
    },
}


def write_file(arguments: str, sources: list[str]) -> str:
    """Saves a draft, and tells the model how that went."""
    try:
        slug, title, language, body = (str(json.loads(arguments)[field]) for field in FIELDS)
    except (ValueError, KeyError, TypeError):
        return f"Not saved: give a JSON object with {', '.join(FIELDS)}."
    if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", slug):
        return "Not saved: a slug is lower-case words joined by hyphens."
    # A JSON value is valid YAML, so a colon in the title does no harm.
    fields = {"title": title, "lang": language, "sources": sources}
    front_matter = "".join(f"{key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in fields.items())
    Path(os.environ["COPYDESK_DRAFTS"], f"{slug}.md").write_text(f"---\n{front_matter}---\n\n{body}\n", "utf-8")
    return "Saved."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", required=True)
    parser.add_argument("notes", nargs="+", type=Path, help="files in the site's facts/ folder")
    arguments = parser.parse_args()
    notes: list[Path] = arguments.notes

    client = OpenAI()
    messages: list[ChatCompletionMessageParam] = [
        {"role": "system", "content": INSTRUCTIONS.format(room=os.environ["COPYDESK_ROOM"])},
        {"role": "user", "content": "\n\n".join(note.read_text("utf-8") for note in notes)},
    ]
    for _ in range(MAX_TURNS):
        reply = client.chat.completions.create(model=arguments.model, messages=messages, tools=[TOOL])
        calls = [call for call in reply.choices[0].message.tool_calls or [] if call.type == "function"]
        if not calls:
            return
        messages.append(json.loads(reply.choices[0].message.to_json(exclude_none=True)))
        for call in calls:
            result = write_file(call.function.arguments, [f"facts/{note.name}" for note in notes])
            messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
    raise SystemExit(f"the model was not done after {MAX_TURNS} turns")


if __name__ == "__main__":
    main()
