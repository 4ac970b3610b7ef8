//! The files that commands write, and what keeps them from replacing someone's work.

use std::path::{Path, PathBuf};

use super::{Failure, RonOutput, say};
use crate::format::Origin;
use crate::model::Plan;
use crate::report::Output;
use crate::{format, report};

/// A file that may be written, for as long as it stays as it was when that was asked.
pub(super) struct Target {
    path: PathBuf,
    /// `None` if there was no such file.
    was: Option<Origin>,
    force: bool,
}

fn refused(path: &Path, why: &str) -> Failure {
    Failure::Unwritable(format!("{}: {why}; use --force to replace it", path.display()))
}

impl Target {
    /// For a report or a drawing, which may replace an earlier one.
    pub fn document(path: &Path, force: bool, inputs: &[&Path]) -> Result<Self, Failure> {
        if inputs.iter().any(|input| format::same_file(path, input)) {
            return Err(Failure::Unwritable(format!("{}: this is the plan itself", path.display())));
        }
        let old = (path.is_file() && !force).then(|| format::read_bytes(path).ok());
        if old.as_ref().is_some_and(|bytes| !bytes.as_deref().is_some_and(report::is_own_document)) {
            return Err(refused(
                path,
                "deckplan did not write this file, or it has been saved by another program since",
            ));
        }
        Ok(Self { path: path.into(), was: old.flatten().map(|bytes| Origin::new(path, &bytes)), force })
    }

    pub fn write(&self, bytes: impl AsRef<[u8]>) -> Result<(), Failure> {
        if !self.force && self.was.as_ref().map_or(self.path.is_file(), Origin::has_changed) {
            return Err(refused(&self.path, "it was saved while this command ran, and is left as it is"));
        }
        Ok(format::write_atomic(&self.path, bytes.as_ref())?)
    }

    pub fn write_document(&self, output: Output) -> Result<(), Failure> {
        self.write(&output.bytes)?;
        output.warning.into_iter().for_each(say);
        say(format_args!("Wrote {}.", self.path.display()));
        Ok(())
    }
}

impl RonOutput {
    pub fn fresh(&self) -> Result<Target, Failure> {
        if self.output.is_file() && !self.force {
            return Err(refused(&self.output, "already exists"));
        }
        Ok(Target { path: self.output.clone(), was: None, force: self.force })
    }

    /// Reads the plan that is to be changed, whose own file may be replaced.
    pub fn revise(&self, input: &Path) -> Result<(Plan, Target), Failure> {
        if !format::same_file(input, &self.output) {
            let target = self.fresh()?;
            return Ok((format::read_plan(input)?, target));
        }
        let bytes = format::read_bytes(input)?;
        let target = Target { path: self.output.clone(), was: Some(Origin::new(input, &bytes)), force: self.force };
        Ok((format::decode_plan(input, &bytes)?, target))
    }
}
