//! Versioned RON in and out, and atomic saves.

mod disk;
mod migrate;
mod read;
pub mod recovery;
pub mod samples;
mod schema;
mod style;
mod write;

use std::path::{Path, PathBuf};

pub use disk::{DiskError, MAX_FILE_BYTES, Origin, read_bytes, same_file, write_atomic};
pub use read::{Cargo, Copied, Document, ParseError, is_cargo, parse, parse_cargo};
pub use write::{cargo_text, plan_text, ship_text};

use crate::model::Plan;

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error(transparent)]
    Disk(#[from] DiskError),
    #[error("{}: {cause}", .path.display())]
    Content { path: PathBuf, cause: Box<ParseError> },
    #[error("{0}: this is a ship file, not a plan; make a plan for it with `deckplan new {0} -o PLAN`")]
    NotAPlan(String),
}

pub fn read(path: &Path) -> Result<Document, ReadError> {
    decode(path, &read_bytes(path)?)
}

/// Reads `bytes` that came from `path`.
pub fn decode(path: &Path, bytes: &[u8]) -> Result<Document, ReadError> {
    // This honours a byte-order mark, also that of UTF-16.
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    let document = match text.split_once(char::REPLACEMENT_CHARACTER).filter(|_| malformed) {
        Some((before, _)) => Err(ParseError::Encoding { line: before.matches('\n').count() + 1 }),
        None => parse(&text),
    };
    document.map_err(|cause| ReadError::Content { path: path.into(), cause: cause.into() })
}

pub fn read_plan(path: &Path) -> Result<Plan, ReadError> {
    decode_plan(path, &read_bytes(path)?)
}

pub fn decode_plan(path: &Path, bytes: &[u8]) -> Result<Plan, ReadError> {
    match decode(path, bytes)? {
        Document::Plan(plan) => Ok(plan),
        Document::Ship(_) => Err(ReadError::NotAPlan(path.display().to_string())),
    }
}
