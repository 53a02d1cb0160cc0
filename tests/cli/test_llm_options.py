import argparse

import pytest

from veilbench.cli.llm_options import add_llm_arguments, llm_from_options
from veilbench.errors import VeilbenchError

URL = "http://127.0.0.1:8000/v1"


def chosen(line):
    parser = argparse.ArgumentParser()
    add_llm_arguments(parser)
    return llm_from_options(parser.parse_args(line.split()))


def test_an_endpoint_is_used_only_when_named(monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", URL)
    assert chosen("") is None
    assert chosen("--llm m").endpoint is None
    endpoint = chosen(f'--llm m --endpoint {URL}/ --retries 0 --fields {{"seed":1}}').endpoint
    assert (endpoint.url, endpoint.retries, endpoint.fields) == (URL, 0, {"seed": 1})


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"--endpoint {URL}", "--endpoint also needs --llm"),
        ("--offline", "--offline also needs --llm"),
        ("--llm m --api-key-env K", "--api-key-env also needs --endpoint"),
        (f"--llm m --endpoint {URL} --adapter a", "needs a local model"),
        (f"--llm m --endpoint {URL} --concurrency 0", "above 0"),
        (f"--llm m --endpoint {URL} --timeout inf", "at most 86,400 s"),
        (f"--llm m --endpoint {URL} --timeout nan", "above 0"),
        (f'--llm m --endpoint {URL} --fields {{"model":"x"}}', "'model' cannot be set"),
        (f'--llm m --endpoint {URL} --fields {{"stream":true}}', "'stream' cannot be set"),
        (f'--llm m --endpoint {URL} --fields {{"max_tokens":"9"}}', "whole number"),
    ],
)
def test_options_that_do_not_go_together_are_refused(line, message):
    with pytest.raises(VeilbenchError, match=message):
        chosen(line)


@pytest.mark.parametrize("fields", ["[]", "{", '{"seed":NaN}'])
def test_fields_must_be_a_json_object(fields, capsys):
    with pytest.raises(SystemExit):
        chosen(f"--llm m --endpoint {URL} --fields {fields}")
    assert "give a JSON object" in capsys.readouterr().err
