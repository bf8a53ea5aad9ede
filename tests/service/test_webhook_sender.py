import time
from email.utils import formatdate

import pytest
from sqlalchemy import select, update
from standardwebhooks import Webhook

from ruleveil_service.webhook_sender import WebhookSender, is_allowed
from ruleveil_store import webhooks
from ruleveil_store.database import now
from ruleveil_store.models import WebhookMessage
from ruleveil_store.settings import Settings
from tests.deployment import problem
from tests.service.receiver import receiving


def register(client, receiver):
    return client.post("/v1/webhooks", json={"url": f"http://{receiver.host}/hook"})


def end_a_job(client):
    dataset = client.post("/v1/datasets", content="a b\n").json()["id"]
    job = client.post("/v1/jobs", json={"kind": "count", "dataset": dataset, "itemsets": [["a"]]}).json()[
        "id"
    ]
    client.post(f"/v1/jobs/{job}/cancel")
    return {"job": job, "dataset": dataset}


def attempt(client, hook):
    """Send what is due. Returns the pause before the next attempt, if there is one, and skips it."""
    store = client.app.state.store
    WebhookSender(store).send(hook["id"])
    with store.writing() as session:
        pause = session.scalar(select(WebhookMessage.due_at - now()))
        session.execute(update(WebhookMessage).values(due_at=0))
    return pause


def test_a_signed_message_is_retried_with_growing_pauses_and_follows_no_redirect(idle):
    with receiving(500, 307) as receiver:
        client = idle(webhook_hosts=f"hooks.example, {receiver.host}")
        hook = register(client, receiver).json()
        ids = end_a_job(client)
        first, second, third = (attempt(client, hook) for _ in range(3))
    assert (first <= 6 < second, third) == (True, None)
    assert [path for path, _, _ in receiver.received] == ["/hook"] * 3
    assert len({headers["webhook-id"] for _, _, headers in receiver.received}) == 1
    for _, body, headers in receiver.received:
        message = Webhook(hook["secret"]).verify(body, headers)
        assert (message["type"], message["data"]) == ("job.cancelled", ids)
    [listed] = client.get("/v1/webhooks").json()["data"]
    assert (listed["last_outcome"], "secret" in listed) == ("delivered", False)


def test_a_message_that_is_never_accepted_is_dropped(idle):
    with receiving(*[503] * 20) as receiver:
        client = idle(webhook_hosts=receiver.host)
        hook = register(client, receiver).json()
        end_a_job(client)
        while attempt(client, hook) is not None:
            pass
    assert len(receiver.received) == len(webhooks.PAUSES) + 1


def test_messages_that_failed_together_are_not_retried_together(idle):
    with receiving(*[503] * 5) as receiver:
        client = idle(webhook_hosts=receiver.host)
        hook = register(client, receiver).json()
        end_a_job(client)
        shares = [attempt(client, hook) / pause for pause in webhooks.PAUSES[:5]][1:]
    assert 0.75 < min(shares) < max(shares) - 0.002 < 1.2


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_holds_back_every_message(idle, as_date):
    with receiving(
        429, retry_after=formatdate(time.time() + 900, usegmt=True) if as_date else 900
    ) as receiver:
        client = idle(webhook_hosts=receiver.host)
        hook = register(client, receiver).json()
        end_a_job(client)
        end_a_job(client)
        assert 600 < attempt(client, hook) <= 900
        assert len(receiver.received) == 1
        assert attempt(client, hook) is None
    assert len(receiver.received) == 3


def test_a_receiver_that_is_gone_gets_nothing_more(idle):
    with receiving(410) as receiver:
        client = idle(webhook_hosts=receiver.host)
        hook = register(client, receiver).json()
        for _ in range(2):
            end_a_job(client)
            end_a_job(client)
            assert attempt(client, hook) is None
    [listed] = client.get("/v1/webhooks").json()["data"]
    assert (len(receiver.received), listed["last_outcome"], bool(listed["disabled_at"])) == (
        1,
        "status 410",
        True,
    )


def test_a_host_that_is_not_allowed_or_no_longer_is_never_contacted(idle):
    with receiving() as receiver:
        strict, lax = idle(), idle(webhook_hosts=receiver.host)
        problem(register(strict, receiver), 422, "host_not_allowed")
        hook = register(lax, receiver).json()
        end_a_job(lax)
        assert attempt(strict, hook)
    assert receiver.received == []
    assert strict.get("/v1/webhooks").json()["data"][0]["last_outcome"] == "host not allowed"


@pytest.mark.parametrize(
    ("url", "allowed"),
    [
        ("https://hooks.example/a?b", True),
        ("https://HOOKS.example:443/", True),
        ("http://inner.example:8080/", True),
        ("http://inner.example/", False),
        ("https://hooks.example:22/", False),
        ("https://hooks.example.other.example/", False),
        ("https://hooks.example@other.example/", False),
        ("https://other.example/#@hooks.example", False),
        ("ftp://hooks.example/", False),
        ("https://hooks.example/\0", False),
        ("", False),
    ],
)
def test_only_a_listed_host_and_port_passes_the_check(url, allowed):
    """The check only parses: nothing is looked up or contacted."""
    assert is_allowed(url, Settings(webhook_hosts="hooks.example,inner.example:8080")) == allowed
