"""An agent on an official SDK, with no setting but those that `copydesk run` gives it.

Usage: sdk_agent.py chat|responses|messages whole|stream text|tool
"""

import json
import os
import sys
from collections.abc import Callable
from pathlib import Path

MODEL = "big-model"
PROMPT = "Write about the library."
SCHEMA: dict[str, object] = {"type": "object", "properties": {"content": {"type": "string"}}}


def content_of(arguments: str) -> str:
    return str(json.loads(arguments)["content"])


def chat(stream: bool, tool: bool) -> str:
    from openai import OpenAI
    from openai.types.chat import ChatCompletionMessageParam, ChatCompletionToolParam

    messages: list[ChatCompletionMessageParam] = [{"role": "user", "content": PROMPT}]
    tools: list[ChatCompletionToolParam] = [
        {"type": "function", "function": {"name": "write_file", "parameters": SCHEMA}}
    ]
    completions = OpenAI().chat.completions
    if not stream:
        message = completions.create(model=MODEL, messages=messages, tools=tools).choices[0].message
        for call in message.tool_calls or []:
            if call.type == "function":
                return content_of(call.function.arguments)
        return message.content or ""
    text = arguments = ""
    for chunk in completions.create(model=MODEL, messages=messages, tools=tools, stream=True):
        # As most programs do, this relies on every chunk having a choice.
        delta = chunk.choices[0].delta
        text += delta.content or ""
        arguments += "".join(call.function.arguments or "" for call in delta.tool_calls or [] if call.function)
    return content_of(arguments) if tool else text


def responses(stream: bool, tool: bool) -> str:
    from openai import OpenAI
    from openai.types.responses import FunctionToolParam, Response

    tools: list[FunctionToolParam] = [{"type": "function", "name": "write_file", "parameters": SCHEMA, "strict": False}]
    response: Response
    if stream:
        with OpenAI().responses.stream(model=MODEL, input=PROMPT, tools=tools) as events:
            response = events.get_final_response()
    else:
        response = OpenAI().responses.create(model=MODEL, input=PROMPT, tools=tools)
    calls = [item.arguments for item in response.output if item.type == "function_call"]
    return content_of(calls[0]) if tool else response.output_text


def messages(stream: bool, tool: bool) -> str:
    from anthropic import Anthropic
    from anthropic.types import Message, MessageParam, ToolParam

    prompt: list[MessageParam] = [{"role": "user", "content": PROMPT}]
    tools: list[ToolParam] = [{"name": "write_file", "input_schema": SCHEMA}]
    message: Message
    if stream:
        with Anthropic().messages.stream(model=MODEL, max_tokens=4096, messages=prompt, tools=tools) as events:
            message = events.get_final_message()
    else:
        message = Anthropic().messages.create(model=MODEL, max_tokens=4096, messages=prompt, tools=tools)
    if tool:
        return next(str(block.input["content"]) for block in message.content if block.type == "tool_use")
    return "".join(block.text for block in message.content if block.type == "text")


def main() -> None:
    api, delivery, channel = sys.argv[1:]
    apis: dict[str, Callable[[bool, bool], str]] = {"chat": chat, "responses": responses, "messages": messages}
    article = apis[api](delivery == "stream", channel == "tool")
    Path(os.environ["COPYDESK_DRAFTS"], "biblioteca.md").write_text(article, encoding="utf-8")


if __name__ == "__main__":
    main()
