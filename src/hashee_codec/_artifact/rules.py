"""The one table of rules. It drives validation, previews, the JSON Schema and the reference page."""

from hashee_codec._artifact.shape import Field, Kind, Shape, index_names

A2H_VERSION = "0.3"

IMAGE_URL_STARTS = (
    "https://",
    *(
        f"data:image/{kind}{end}"
        for kind in ("png", "jpeg", "jpg", "gif", "webp", "avif", "bmp")
        for end in ";,"
    ),
)
"""Not SVG, which can hold scripts."""

LINK_STARTS = ("https://", "http://", "mailto:", "tel:")
"""A card written by a language model can be steered by what it read, so no link may run a script."""


def _text(name: str, doc: str, *, required: bool = False, ours: bool = False) -> Field:
    return Field(name, Kind.TEXT, doc, required=required, ours=ours)


def _variant(doc: str, *choices: str, ours: bool = False) -> Field:
    return Field("variant", Kind.CHOICE, doc, choices=choices, ours=ours)


def _block(
    tag: str,
    doc: str,
    *fields: Field,
    keyed: bool = True,
    one_of: tuple[str, ...] = (),
    headings: tuple[str, ...] = (),
    asks: bool = False,
) -> Shape:
    return Shape(
        tag,
        doc,
        Field("tag", Kind.NAME, "The kind of block.", required=True),
        Field("key", Kind.NAME, "Names the block in updates and answers.", required=keyed, unique=True),
        *fields,
        one_of=one_of,
        headings=headings,
        asks=asks,
    )


def _by_name(*shapes: Shape) -> dict[str, Shape]:
    return {shape.name: shape for shape in shapes}


OPTION = Shape(
    "option",
    "A choice whose label differs from its value.",
    Field("value", Kind.SCALAR, "What the answer holds.", required=True, ours=True),
    _text("label", "What the person sees; the value if absent.", ours=True),
)


_OPTIONS = Field("options", Kind.OPTIONS, "The choices.", required=True, ours=True, of=OPTION, filled=True)


def _bounds(kind: Kind) -> tuple[Field, ...]:
    return (
        Field("min", kind, "The least that may be entered.", at_most="max", ours=True),
        Field("max", kind, "The most that may be entered.", ours=True),
    )


def _value_and_bounds(kind: Kind) -> tuple[Field, ...]:
    return Field("value", kind, "What the box holds at first.", ours=True), *_bounds(kind)


BLOCKS = _by_name(
    _block(
        "input",
        "A box to type in.",
        _text("label", "Shown beside the box.", required=True),
        _variant("What to type; text if absent.", "text", "textarea", "number", "date"),
        Field("required", Kind.FLAG, "The person must fill it in."),
        Field("value", Kind.TEXT_OR_NUMBER, "What the box holds at first.", ours=True),
        _text("placeholder", "A hint shown in the empty box.", ours=True),
        Field("min", Kind.TEXT_OR_NUMBER, "The least number, or the earliest date (YYYY-MM-DD).", ours=True),
        Field("max", Kind.TEXT_OR_NUMBER, "The greatest number, or the latest date (YYYY-MM-DD).", ours=True),
        asks=True,
    ).by(
        "variant",
        {
            **dict.fromkeys([None, "text", "textarea"], _bounds(Kind.NO_BOUND)),
            "number": _value_and_bounds(Kind.NUMERAL),
            "date": _value_and_bounds(Kind.DATE),
        },
    ),
    _block(
        "select",
        "One choice from a list.",
        _OPTIONS,
        _text("label", "Shown beside the choices.", ours=True),
        _variant("How the choices are shown; dropdown if absent.", "dropdown", "radio", ours=True),
        Field("required", Kind.FLAG, "The person must choose.", ours=True),
        Field("value", Kind.SCALAR, "The value chosen at first: one of the options.", ours=True),
        asks=True,
    ),
    _block(
        "checkbox",
        "A box to tick.",
        _text("label", "Shown beside the box.", required=True, ours=True),
        Field("required", Kind.FLAG, "The person must tick it.", ours=True),
        Field("value", Kind.FLAG, "Whether it is ticked at first.", ours=True),
        asks=True,
    ),
    _block(
        "action",
        "A button. Its key comes back as the answer's ref_action.",
        _text("label", "The text on the button.", required=True),
        _variant("How the button looks.", "primary", "secondary", "danger"),
    ),
    _block(
        "text",
        "A passage of text.",
        _text("content", "The text, which may hold Markdown.", required=True),
        keyed=False,
        headings=("content",),
    ),
    _block(
        "status",
        "The state of a job.",
        Field("state", Kind.NAME, 'Any word, such as "running" or "done".'),
        _text("label", "What is happening."),
        Field("progress", Kind.NUMBER, "Percent done.", low=0, high=100, ours=True),
        headings=("label",),
    ),
    _block(
        "table",
        "Rows and columns.",
        Field("columns", Kind.TEXTS, "The column names.", required=True, ours=True),
        Field(
            "rows",
            Kind.ROWS,
            "Arrays as long as the columns, or objects keyed by them. Cells are scalars.",
            required=True,
            ours=True,
        ),
    ),
    _block(
        "code",
        "Source code or other fixed-width text.",
        _text("content", "The code.", required=True, ours=True),
        _text("language", 'Its language, such as "python".', ours=True),
        keyed=False,
    ),
    _block(
        "image",
        "A picture.",
        Field(
            "url",
            Kind.URL,
            "An https URL, or a data URL of a raster image.",
            ours=True,
            starts=IMAGE_URL_STARTS,
        ),
        Field("attachment_id", Kind.NAME, "An attachment that holds the picture.", ours=True),
        _text("alt", "What the picture shows.", ours=True),
        keyed=False,
        one_of=("url", "attachment_id"),
    ),
    _block("divider", "A line between blocks.", keyed=False),
)

UNKNOWN_BLOCK = _block("unknown", "What a reader still checks in a block of a later version.", keyed=False)

BLOCK_SUBTYPES = _by_name(
    Shape("form", "Asks for values.", label="Form"),
    Shape("status", "Shows how a job is going.", label="Status"),
    Shape("result", "Shows an outcome.", label="Result"),
    Shape("error", "Reports a failure.", label="Error"),
    Shape("table", "Shows data.", label="Table"),
    Shape("code", "Shows code.", label="Code"),
)

INFO_ACTION = Shape(
    "action",
    "A button that answers, or a link.",
    _text("label", "The text on it.", required=True),
    Field("id", Kind.NAME, "Comes back as the answer's ref_action.", unique=True),
    Field("url", Kind.URL, "Where the link leads.", starts=LINK_STARTS),
    one_of=("id", "url"),
)

FORM_FIELD = Shape(
    "field",
    "One value that a form asks for.",
    Field("id", Kind.NAME, "Names the value in the answer.", required=True, unique=True),
    _text("label", "Shown beside the box."),
    _text("type", 'What to enter, such as "text", "number", "date" or "checkbox".'),
    Field("required", Kind.FLAG, "The person must fill it in."),
).by(
    "type",
    {
        **dict.fromkeys([None, "text", "textarea"], _bounds(Kind.NO_BOUND)),
        **dict.fromkeys(["number", "integer"], _bounds(Kind.NUMERAL)),
        "date": _bounds(Kind.DATE),
        **dict.fromkeys(["select", "radio"], (_OPTIONS,)),
    },
)

_VOTE_OPTIONS = Field(
    "options", Kind.ARRAY, "Strings, or objects with id and label.", required=True, filled=True
)

_WORDS = ("title", "question", "body", "text")

PAYLOADS = _by_name(
    Shape(
        "info",
        "A notice.",
        _text("body", "The text, which may hold Markdown."),
        _text("icon", "An icon's name, or an emoji."),
        Field("actions", Kind.LIST, "Buttons and links.", of=INFO_ACTION),
        label="Information",
        headings=_WORDS,
    ),
    Shape(
        "progress",
        "A progress bar.",
        Field("percent", Kind.NUMBER, "Percent done.", low=0, high=100),
        Field("status", Kind.NAME, 'Any word, such as "starting", "running" or "done".'),
        Field("eta_s", Kind.NUMBER, "Seconds left.", low=0),
        label="Progress",
        headings=_WORDS,
    ),
    Shape(
        "form",
        "Asks for values.",
        Field("fields", Kind.LIST, "The values asked for.", of=FORM_FIELD),
        label="Form",
        headings=("title", "question"),
        answered_once=True,
    ),
    Shape(
        "tool_call",
        "Asks leave to run a tool.",
        _text("call_id", "Names this call."),
        _text("tool_name", "The tool."),
        Field("arguments", Kind.ANY, "What it will be run with."),
        _text("permission_scope", "The permission that it needs."),
        Field("timeout_ms", Kind.NUMBER, "Milliseconds to wait for an answer.", low=0),
        label="Tool call",
        headings=("title",),
        answered_once=True,
    ),
    Shape(
        "app",
        "A small application, such as a vote or a game.",
        Field(
            "ui",
            Kind.NAME,
            "Picks the renderer. Built in: vote_card, progress_card, tic_tac_toe, 2048, guess_number and"
            " text_form. For any other, a client shows the JSON and one button.",
            required=True,
            limit="max_ui_chars",
        ),
        label="App",
        headings=("title", "question"),
    ).by("ui", {"vote_card": (_VOTE_OPTIONS,)}),
    Shape("reply", "A reply; any object.", label="Reply", headings=_WORDS),
    Shape("response", "A response; any object.", label="Response", headings=("title",)),
    Shape("tool_response", "A tool's result; any object.", label="Tool result", headings=("title",)),
    Shape(
        "approval",
        "Asks for approval; any object.",
        label="Approval request",
        headings=_WORDS,
        answered_once=True,
    ),
    Shape("media", "Media; any object.", label="Media", headings=_WORDS),
)

UNKNOWN_SUBTYPE = Shape("unknown", "A subtype of a later version.", label="Card", headings=("title",))

BLOCK_ARTIFACT = Shape(
    "block card",
    "A card made of blocks (A2H 0.3).",
    Field("a2h", Kind.CHOICE, "The protocol's version.", required=True, choices=(A2H_VERSION,)),
    Field("subtype", Kind.CHOICE, "What the card is for.", required=True, choices=tuple(BLOCK_SUBTYPES)),
    Field("blocks", Kind.BLOCKS, "The blocks, top to bottom.", required=True, limit="max_blocks"),
)

PAYLOAD_ARTIFACT = Shape(
    "payload card",
    "A card whose subtype picks how its payload is drawn.",
    Field("subtype", Kind.CHOICE, "What the card is for.", required=True, choices=tuple(PAYLOADS)),
    Field("payload", Kind.PAYLOAD, "The card's content.", required=True),
    Field("artifact_id", Kind.NAME, "The card's id; a new ULID is used if absent."),
    _text("title", "The card's heading."),
)

NAMES = index_names(
    [BLOCK_ARTIFACT, PAYLOAD_ARTIFACT, UNKNOWN_BLOCK, UNKNOWN_SUBTYPE]
    + [shape for shapes in (BLOCKS, BLOCK_SUBTYPES, PAYLOADS) for shape in shapes.values()]
)
