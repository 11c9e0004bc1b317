"""Layer 3: keys, sealers, frames and the Codec. docs/format.md gives the bytes."""
