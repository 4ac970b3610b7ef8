use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

pub const MAX_FILE_BYTES: u64 = 128 * 1024 * 1024;

#[derive(Debug, thiserror::Error)]
pub enum DiskError {
    #[error("{}: cannot be read: {cause}", .path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error("{}: too large; the limit is 128 MB a file", .0.display())]
    TooLarge(PathBuf),
    #[error("{}: cannot be written: {cause}", .path.display())]
    Write { path: PathBuf, cause: io::Error },
    #[error("{}: cannot be replaced: another program, such as Excel or a PDF reader, has it open, or you may not write there; close it and try again, or choose another name", .0.display())]
    HeldOpen(PathBuf),
}

pub fn read_bytes(path: &Path) -> Result<Vec<u8>, DiskError> {
    let unreadable = |cause| DiskError::Read { path: path.into(), cause };
    let file = std::fs::File::open(path).map_err(unreadable)?;
    let stated = file.metadata().map_err(unreadable)?.len();
    let mut bytes = Vec::new();
    if stated <= MAX_FILE_BYTES {
        // A pipe states no length.
        bytes.reserve(stated as usize);
        file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    }
    if stated.max(bytes.len() as u64) > MAX_FILE_BYTES { Err(DiskError::TooLarge(path.into())) } else { Ok(bytes) }
}

/// At every moment the file is the old one or the new one. It keeps its permissions, and a link is followed.
pub fn write_atomic(path: &Path, bytes: &[u8]) -> Result<(), DiskError> {
    let write = || {
        let target = follow_links(path);
        // The new file is renamed into place, which would get past either of these unnoticed.
        match std::fs::metadata(&target) {
            Ok(old) if !old.is_file() => return Err(io::Error::other("it is not an ordinary file")),
            Ok(old) if old.permissions().readonly() => return Err(io::Error::other("it is read-only")),
            _ => {}
        }
        let mut file = AtomicWriteFile::open(&target)?;
        file.write_all(bytes)?;
        file.commit()
    };
    write().map_err(|cause| match cause.raw_os_error() {
        // Access denied, a sharing violation and a lock violation.
        Some(5 | 32 | 33) if cfg!(windows) && path.is_file() => DiskError::HeldOpen(path.into()),
        _ => DiskError::Write { path: path.into(), cause },
    })
}

/// Unlike `canonicalize`, this also follows a link to a file that is yet to be written.
fn follow_links(path: &Path) -> PathBuf {
    let next = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(40).last().unwrap_or_default()
}

pub fn same_file(a: &Path, b: &Path) -> bool {
    matches!((a.canonicalize(), b.canonicalize()), (Ok(a), Ok(b)) if a == b)
}

/// The file that a plan came from, and what was in it then.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Origin {
    pub path: PathBuf,
    digest: u64,
}

impl Origin {
    pub fn new(path: &Path, bytes: &[u8]) -> Self {
        let digest = BuildHasherDefault::<DefaultHasher>::default().hash_one(bytes);
        Self { path: std::path::absolute(path).unwrap_or_else(|_| path.into()), digest }
    }

    /// Whether a save would replace something other than what was read. Times and sizes can miss that.
    pub fn has_changed(&self) -> bool {
        self.path.is_file() && !read_bytes(&self.path).is_ok_and(|bytes| Self::new(&self.path, &bytes) == *self)
    }
}
