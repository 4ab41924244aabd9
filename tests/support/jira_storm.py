"""Many rejections against a Jira at its worst. The clock is wound on, so hours of back-off take seconds."""

import random
from collections import Counter
from datetime import timedelta

from review.integrations.jira.models import Ticket
from tests.support.cast import work
from tests.support.incidents import reject
from tests.support.jira import connect

# Out of every 100 requests.
TROUBLES = {"drop_after": 12, "500_after": 4, "drop": 4, "429": 3, "503": 3, None: 74}
SEARCH_LAG_SECONDS = 8 * 60
BATCHES = 10


def weather_storm(firm, snapshot, jira, time, rejections, *, seed=0, work=work):
    """Returns how often each trouble struck. The token expires in every third batch, and is renewed in the next."""
    luck, struck = random.Random(seed), Counter()

    def trouble(method, path):
        (drawn,) = luck.choices(list(TROUBLES), list(TROUBLES.values()))
        struck[drawn, method == "POST" and path == "issue"] += 1
        return drawn

    connect(firm, jira)
    jira.trouble, jira.lag, jira.retry_after = trouble, SEARCH_LAG_SECONDS, 120
    for batch in range(BATCHES):
        if batch % 3 == 1:
            jira.token = f"token-{batch}"
        elif batch % 3 == 2:
            connect(firm, jira)
        for number in range(batch, rejections, BATCHES):
            reject(firm, snapshot, f"甲方向乙方提供借款人民币{501 + number}万元。")
        for _ in range(4):
            work()
            time.shift(timedelta(minutes=5))
    for _ in range(600):
        if not Ticket.objects.filter(wake_at__isnull=False).exists():
            break
        work()
        time.shift(timedelta(minutes=5))
    return struck
