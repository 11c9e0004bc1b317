"""A store in Redis. Each row is a string that expires by itself; two sorted sets order the rows' keys."""

from collections.abc import Callable, Mapping
from math import ceil
from typing import Any

from hashee_codec._errors import invalid
from hashee_codec._lifecycle.storage import STAMP_BYTES, unavailable
from hashee_codec.store._base import SWEEP_ROWS, Closing, driver, name_argument, timeout_argument

# KEYS: the keys in order, the keys by when they expire, and what goes before the key of each row.
_SCAN = """
local rows, start, limit = {}, '[' .. ARGV[1], tonumber(ARGV[3])
while #rows < 2 * limit do
    local keys = redis.call('ZRANGEBYLEX', KEYS[1], start, '(' .. ARGV[2], 'LIMIT', 0, limit - #rows / 2)
    if #keys == 0 then break end
    for _, key in ipairs(keys) do
        local value = redis.call('GET', KEYS[3] .. key)
        if value then
            rows[#rows + 1] = key
            rows[#rows + 1] = value
        end
        start = '(' .. key
    end
end
return rows
"""

# ARGV: how many keys are expected; each with its stamp; then each write as key, value and milliseconds.
_COMMIT = f"""
local function stamp(key) return redis.call('GETRANGE', KEYS[3] .. key, 0, {STAMP_BYTES - 1}) end
local function forget(key)
    redis.call('DEL', KEYS[3] .. key)
    redis.call('ZREM', KEYS[1], key)
    redis.call('ZREM', KEYS[2], key)
end
local writes = 2 + 2 * tonumber(ARGV[1])
for at = 2, writes - 1, 2 do
    if stamp(ARGV[at]) ~= ARGV[at + 1] then
        -- A client that lost the reply sends the script again, and then finds its own write.
        for own = writes, #ARGV, 3 do
            local written = ARGV[own + 1]:sub(1, {STAMP_BYTES})
            if written ~= '' and stamp(ARGV[own]) == written then return 1 end
        end
        return 0
    end
end
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
for at = writes, #ARGV, 3 do
    local key = ARGV[at]
    if ARGV[at + 1] == '' then
        forget(key)
    else
        local keep_until = math.max(now + ARGV[at + 2], tonumber(redis.call('ZSCORE', KEYS[2], key) or 0))
        redis.call('SET', KEYS[3] .. key, ARGV[at + 1], 'PXAT', string.format('%d', keep_until))
        redis.call('ZADD', KEYS[1], 0, key)
        redis.call('ZADD', KEYS[2], keep_until, key)
    end
end
for _, key in ipairs(redis.call('ZRANGEBYSCORE', KEYS[2], 0, now, 'LIMIT', 0, {SWEEP_ROWS})) do
    forget(key)
end
local last = redis.call('ZRANGE', KEYS[2], -1, -1, 'WITHSCORES')[2]
if last then
    for set = 1, 2 do redis.call('PEXPIREAT', KEYS[set], string.format('%d', last)) end
end
return 1
"""


class RedisStore(Closing):
    """Keeps state under keys that start with `{name}:`, in Redis 6.2 or later.

    `server` is a URL or a `redis.Redis`. With a URL, a call waits up to `timeout` seconds for the server.
    """

    def __init__(self, server: Any, *, name: str = "hashee_codec", timeout: float = 10) -> None:
        redis = driver("redis", "redis")
        self._error, self._owned, timeout = redis.RedisError, type(server) is str, timeout_argument(timeout)
        self._keys = [f"{{{name_argument(name)}}}:{part}" for part in ("keys", "expiries", "row:")]
        if self._owned:
            # A command is not sent twice, since others may have built on the first one by then.
            once = redis.retry.Retry(redis.backoff.NoBackoff(), 0)
            try:
                server = redis.Redis.from_url(
                    server, socket_timeout=timeout, socket_connect_timeout=timeout, retry=once
                )
            except ValueError:  # its message may quote the password
                server = None
        if not isinstance(server, redis.Redis) or server.get_encoder().decode_responses:
            message = "server must be a Redis URL, or a redis.Redis without decode_responses"
            raise invalid("invalid_argument", "", message)
        self._client: Any = server
        self._scan, self._commit = server.register_script(_SCAN), server.register_script(_COMMIT)

    def get(self, key: str) -> bytes | None:
        value: bytes | None = self._call(self._client.get, (self._keys[2] + key).encode())
        return value

    def scan(self, start: str, stop: str, limit: int) -> list[tuple[str, bytes]]:
        rows = self._call(self._scan, self._keys, [start.encode(), stop.encode(), limit])
        return [(key.decode(), value) for key, value in zip(rows[::2], rows[1::2], strict=True)]

    def commit(self, expected: Mapping[str, bytes], writes: Mapping[str, tuple[bytes, float] | None]) -> bool:
        arguments: list[bytes | int] = [len(expected)]
        for key, stamp in expected.items():
            arguments += key.encode(), stamp
        # Deletions go last, because a full Redis can refuse a script only before its first change.
        for key, write in sorted(writes.items(), key=lambda item: item[1] is None):
            value, seconds = write or (b"", 0)
            arguments += key.encode(), value, ceil(seconds * 1000)
        return bool(self._call(self._commit, self._keys, arguments))

    def close(self) -> None:
        """Closes the connections, unless the client was passed in. A later call opens another."""
        if self._owned:
            self._client.connection_pool.disconnect()

    def _call(self, command: Callable[..., Any], *arguments: object) -> Any:
        try:
            return command(*arguments)
        except self._error as error:
            raise unavailable("Redis", error) from None
