"""What one request costs the web process."""

import statistics
import time

from flask.testing import FlaskClient

from tests.storage.queries import noting_queries


def cost(client: FlaskClient, address: str) -> str:
    """The median of five."""
    times = []
    for _ in range(5):
        with noting_queries() as queries:
            started = time.process_time()
            response = client.get(address, headers={"Accept-Encoding": "gzip"})
            times.append(time.process_time() - started)
        assert response.status_code == 200, response.text
    milliseconds, size = 1000 * statistics.median(times), len(response.data) / 1000
    return f"{milliseconds:,.0f} ms of CPU, {len(queries)} queries, {size:,.0f} kB"
