"""The calls on a whole card that need no key, and the bytes that get sealed."""

cimport cython
from hashee_codec._artifact.change cimport change_kind, changed, check_change, make_change
from hashee_codec._artifact.check cimport READING, STRICT, WRITING, start_keeping, write_artifact
from hashee_codec._artifact.oneline cimport harmless_line, joined_line, line_of
from hashee_codec._json.capi cimport Byte, Ref, is_well_formed, pause_collector, restore_collector, str_length
from hashee_codec._json.output cimport PLAIN, Output, begin, end, extend, finish, put, put_bytes, take
from hashee_codec._json.reader cimport check_long_integers, clone, json_text, parse, private_copy, utf8_of
from hashee_codec._json.writer cimport write_str
from hashee_codec._limits cimport limits_of

from hashee_codec._artifact.change import compacted
from hashee_codec._errors import ValidationError, invalid, too_large
from hashee_codec._json.convert import lone_surrogate

cdef enum:
    PREVIEW_BYTES = 240


@cython.no_gc
cdef class Checked:
    """A card that has passed every check. Its plain `artifact` is never edited, so revisions can share parts."""

    def preview(self, title, summary):
        return _preview(self, title, summary, PREVIEW_BYTES)


cdef class Decoded:
    """Decoded()\n--\n
A checked card, and what travelled beside it.
    """

    def __init__(self):
        raise TypeError("a Decoded comes from hashee_codec.decode()")

    @property
    def preview(self):
        """The notification text: one line of at most 240 bytes, whatever the sender put there."""
        return None if self.sent_preview is None else harmless_line(self.sent_preview)


def validate(artifact, *, strict=False, limits=None):
    """Raises a ValidationError that lists everything wrong with `artifact`.

    Unknown fields pass unless they look like a misspelling of a known one, or `strict` is set.
    """
    _check(new_check(limits_of(limits), STRICT if flag_argument("strict", strict) else WRITING), artifact)


def preview(artifact, *, title=None, summary=None, max_bytes=240, limits=None):
    """One line of plain text for a notification, at most `max_bytes` long in UTF-8."""
    cdef Limits bounds = limits_of(limits)
    if type(max_bytes) is not int or max_bytes < 0:
        raise invalid("invalid_argument", "", "max_bytes must be a whole number, 0 or more")
    title, summary = text_argument("title", title, bounds), text_argument("summary", summary, bounds)
    cdef Checked card = new_check(bounds, READING)
    _check(card, artifact)
    # With room for "…", only a text that has no words gives "".
    line = _preview(card, title, summary, max(min(max_bytes, 1 << 40), 3))
    return line if max_bytes >= 3 or len(line.encode()) <= max_bytes else ""


def encode(artifact, *, title=None, summary=None, forwardable=False, limits=None):
    """The card, its title, summary and preview as canonical JSON: checked, and not yet sealed."""
    cdef Limits bounds = limits_of(limits)
    title, summary = text_argument("title", title, bounds), text_argument("summary", summary, bounds)
    return envelope(new_check(bounds, WRITING), artifact, title, summary, flag_argument("forwardable", forwardable))


def decode(data, *, limits=None):
    """Reads what `encode` wrote. Tags and subtypes of later versions are kept."""
    cdef Limits bounds = limits_of(limits)
    cdef Decoded decoded = Decoded.__new__(Decoded)
    text = json_text(data, "the message", bounds.max_frame_bytes)
    read_envelope(decoded, parse(text), text, bounds)
    return decoded


def diff(old, new, *, compact=False, limits=None):
    """The change that turns `old` into `new`; `{}` if their canonical bytes are equal.

    With `compact`, it is a JSON Patch wherever that is smaller.
    """
    cdef Limits bounds = limits_of(limits)
    cdef bint small = flag_argument("compact", compact)
    cdef bint collecting = pause_collector()  # a finalizer could edit what has been checked
    try:
        before = _keep(new_check(bounds, READING), old, None)
        after = _keep(new_check(bounds, READING), new, before)
        if after.artifact is not new and before.artifact is old:  # the caller's code may have edited it
            before, after.unchanged = _keep(new_check(bounds, READING), old, None), 0
        change = make_change(before.artifact, after.artifact, after.unchanged)
        return compacted(change, before.artifact, after.artifact) if small else change
    finally:
        restore_collector(collecting)


def apply(old, change, *, limits=None):
    """A new, checked card: `old` with a change from `diff` or from an opened update."""
    cdef Limits bounds = limits_of(limits)
    before = _copy(new_check(bounds, READING), old)
    plain = private_copy(change, "the change", 4 * bounds.max_frame_bytes, bounds.max_depth + 3)
    if plain != {}:
        kind = change_kind(plain)
        check_change(kind, plain[kind], f"/{kind}")
    return _keep(new_check(bounds, READING), changed(before.artifact, plain), before).artifact


def check_new(artifact, Limits limits not None):
    """Checks a caller's card for writing, and copies it."""
    return _copy(new_check(limits, WRITING), artifact)


def check_held(artifact, Limits limits not None, Checked previous=None):
    """Checks a plain card that is ours already, for reading. Blocks that `previous` has too cost little."""
    return _keep(new_check(limits, READING), artifact, previous)


def revise(Checked old not None, artifact, Limits limits not None):
    """As `check_new`, but copies only what differs from `old`. Returns the card and the change."""
    cdef bint collecting = pause_collector()
    try:
        card = _keep(new_check(limits, WRITING), artifact, old)
        if card.data == old.data:
            return old, {}
        change = make_change(old.artifact, card.artifact, card.unchanged)
    finally:
        restore_collector(collecting)
    card.artifact = changed(old.artifact, change)
    return card, change


cpdef str text_argument(str name, object value, Limits limits):
    """An optional argument as an exact, well-formed str."""
    if value is None:
        return None
    if not isinstance(value, str):
        raise invalid("invalid_argument", "", f"{name} must be a string")
    if str_length(<Ref>value) > limits.max_frame_bytes:
        raise too_large(f"the {name}", None, limits.max_frame_bytes)
    text = value if type(value) is str else str.__str__(value)
    if not is_well_formed(<Ref>text):
        raise invalid("lone_surrogate", "", f"{name}: {lone_surrogate()[1]}")
    return <str>text


cpdef bint flag_argument(str name, object value) except -1:
    if value is not True and value is not False:
        raise invalid("invalid_argument", "", f"{name} must be True or False")
    return value is True


cdef Checked new_check(Limits limits, Mode mode):
    cdef Checked card = Checked.__new__(Checked)
    card.limits, card.mode = limits, mode
    return card


cdef inline Byte* _begin(Output* out, Limits limits) noexcept:
    return begin(out, "the card", limits.max_artifact_bytes, limits.max_depth)


cdef int _check(Checked card, object artifact) except -1:
    cdef Output out
    cdef Byte* at = _begin(&out, card.limits)
    try:
        finish(&out, write_artifact(card, &out, at, artifact), 0)
        return 0
    finally:
        end(&out)


cdef Checked _keep(Checked card, object artifact, Checked previous):
    """Sets the card's bytes, and its artifact: the given one itself if it is plain, or else those bytes parsed."""
    cdef Output out
    cdef Byte* at = _begin(&out, card.limits)
    try:
        start_keeping(card, previous)
        card.data = take(&out, finish(&out, write_artifact(card, &out, at, artifact), 0))
        card.artifact = artifact if out.converted == PLAIN else parse(card.data)
        return card
    finally:
        card.previous = None
        end(&out)


cdef Checked _copy(Checked card, object artifact):
    """As `_keep`, with an artifact that shares no container with the caller's."""
    cdef bint collecting = pause_collector()
    try:
        if _keep(card, artifact, None).artifact is artifact:
            card.artifact = clone(artifact)
        return card
    finally:
        restore_collector(collecting)


cdef str _preview(Checked card, str title, str summary, Py_ssize_t max_bytes):
    if card.own_title is not None and not line_of(title, max_bytes):
        title = card.own_title
    cdef str line = joined_line(title, summary, max_bytes)
    if not line and card.unchanged:
        card = _keep(new_check(card.limits, READING), card.artifact, None)
    if not line and card.headings is not None:
        for heading in card.headings:
            line = line or line_of(heading, max_bytes)
    return line or line_of(card.shape.label, max_bytes)


cdef bytes envelope(Checked card, object artifact, str title, str summary, bint forwardable):
    """Checks `artifact`, unless `card` has its bytes already, and writes it with what travels beside it."""
    cdef str line = joined_line(title, summary, PREVIEW_BYTES)
    cdef Output out
    cdef Byte* at = put(&out, _begin(&out, card.limits), b'{"artifact":')
    try:
        if card.data is None:
            card.has_line = bool(line)
            at = finish(&out, write_artifact(card, &out, at, artifact), len(b'{"artifact":'))
        extend(&out, "the message", card.limits.max_frame_bytes)
        if card.data is not None:
            at = put_bytes(&out, at, <const char*>card.data, len(card.data))
        if forwardable:
            at = put(&out, at, b',"forwardable":true,"preview":')
        else:
            at = put(&out, at, b',"forwardable":false,"preview":')
        card.line = line if line and card.own_title is None else _preview(card, title, summary, PREVIEW_BYTES)
        at = write_str(&out, at, <Ref>card.line)
        if summary is not None:
            at = write_str(&out, put(&out, at, b',"summary":'), <Ref>summary)
        if title is not None:
            at = write_str(&out, put(&out, at, b',"title":'), <Ref>title)
        return take(&out, finish(&out, put(&out, at, b"}"), 0))
    finally:
        end(&out)


cdef Checked read_envelope(Decoded decoded, object content, object text, Limits limits):
    """Checks the `content` that was parsed from `text`, and fills in `decoded`."""
    cdef dict members = content if type(content) is dict else {}
    cdef Checked card = new_check(limits, READING)
    card.has_line = members.get("preview") is not None
    decoded.artifact = members.get("artifact")
    if decoded.artifact is None:
        raise invalid("missing_field", "/artifact", 'expected an object that holds "artifact"')
    if _check_parsed(card, decoded.artifact, text):
        check_long_integers(text, limits.max_depth + 1)
    decoded.title, decoded.summary = _text_member(members, "title"), _text_member(members, "summary")
    forwardable = members.get("forwardable", False)
    if forwardable is not True and forwardable is not False:
        raise invalid("wrong_type", "/forwardable", "expected true or false")
    decoded.forwardable = forwardable
    decoded.sent_preview = _text_member(members, "preview")
    if decoded.sent_preview is None:
        decoded.sent_preview = _preview(card, decoded.title, decoded.summary, PREVIEW_BYTES)
    return card


cdef bint _check_parsed(Checked card, object artifact, object text) except -1:
    """Returns whether the parser may have rounded an integer."""
    cdef Py_ssize_t size
    cdef Output out
    utf8_of(text, &size)
    cdef Byte* at = begin(&out, "the artifact", 1LL << 40, card.limits.max_depth)
    try:
        out.skimming = True
        finish(&out, write_artifact(card, &out, at, artifact), 0)
    except ValidationError as error:
        error._move_below("/artifact")
        raise
    finally:
        end(&out)
    # A text that is short enough settles the size, if all of it was skimmed.
    if size + out.stretch > card.limits.max_artifact_bytes or out.converted != PLAIN:
        _check(new_check(card.limits, READING), artifact)
    return out.rounded or out.converted != PLAIN


cdef inline object _text_member(dict members, str name):
    value = members.get(name)
    if value is not None and type(value) is not str:
        raise invalid("wrong_type", f"/{name}", "expected a string")
    return value
