"""schemathesis makes requests from /openapi.json. REREAD_FUZZ sets how many for each operation."""

import os

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from tests.web_fixtures import Served

REAL = {"student": "ada", "exercise": "q01", "missed": "q01", "section": "1.1", "subject": "q01"}


@pytest.fixture
def served(course):
    return Served(course)


def with_real_ids(value):
    """Random ids name nothing, so alone they would reach no further than the first check."""
    if isinstance(value, list):
        return [with_real_ids(item) for item in value]
    return {k: REAL.get(k, v) for k, v in value.items()} if isinstance(value, dict) else value


def test_no_request_breaks_the_server_or_the_description(served, live):
    client = served.client("teacher")
    schema = schemathesis.openapi.from_dict(client.get("/openapi.json").json())
    headers = {"Authorization": client.headers["authorization"]}
    operations = [found.ok() for found in schema.get_all_operations()]
    assert len(operations) > 25

    @settings(
        max_examples=int(os.environ.get("REREAD_FUZZ", "4")),
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(data=st.data(), real=st.booleans(), mode=st.sampled_from(GenerationMode))
    def try_out(operation, data, real, mode):
        case = data.draw(operation.as_strategy(generation_mode=mode))
        case.path_parameters = {"course": served.key}
        if real:
            case.body, case.query = with_real_ids(case.body), with_real_ids(case.query)
        checks = [not_a_server_error]
        if "/xapi/" not in operation.path:  # that standard has its own replies
            checks += [status_code_conformance, response_schema_conformance]
        case.call_and_validate(base_url=live, headers=headers, checks=checks, timeout=120)

    for operation in operations:
        if "{course}" in operation.path or operation.method == "post":
            try_out(operation)
