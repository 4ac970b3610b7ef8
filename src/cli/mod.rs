//! Arguments in; output and an exit status out.

mod args;
mod documents;
mod imports;
mod output;
mod revise;
mod route;
mod stow;

use std::fmt::Display;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

use crate::format::{DiskError, ReadError};
use crate::model::UnitId;
use crate::report::{ExportError, UnknownFormat};
use crate::wording::one_line;
use args::{Arguments, Command, RonOutput};

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error("{0}")]
    WrongCall(String),
    #[error("{0}")]
    Unreadable(String),
    #[error("{0}")]
    Unwritable(String),
}

/// How a command that ran to its end went.
#[derive(Clone, Copy)]
enum Outcome {
    AllWell,
    WorkRemains,
}

type Ran = Result<Outcome, Failure>;

/// Runs the command that the program was called with. With none, `open_window` is called.
pub fn run<E: Display>(open_window: impl FnOnce(Option<PathBuf>) -> Result<(), E>) -> ExitCode {
    let Arguments { file, command } = Arguments::parse();
    let ran = match command {
        Some(Command::ImportCargo(call)) => imports::cargo(call),
        Some(Command::ImportDeck(call)) => imports::deck(call),
        Some(Command::Fill(call)) => stow::fill(call),
        Some(Command::Revise(call)) => revise::revise(call),
        Some(Command::Compare(call)) => revise::compare(call),
        Some(Command::Route { plan, unit, port }) => route::route(&plan, UnitId(unit), port.as_deref()),
        None => window(file, open_window),
        Some(Command::New { ship, output, ports }) => documents::new(&ship, &output, &ports),
        Some(Command::Check { plan, json, output, force, paper }) => {
            documents::check(&plan, json, output.as_deref(), force, paper)
        }
        Some(Command::Export(call)) => documents::export(call),
    };
    ExitCode::from(match ran.inspect_err(|failure| say(format_args!("deckplan: {failure}"))) {
        Ok(Outcome::AllWell) => 0,
        Ok(Outcome::WorkRemains) => 1,
        Err(Failure::WrongCall(_)) => 2,
        Err(Failure::Unreadable(_)) => 3,
        Err(Failure::Unwritable(_)) => 4,
    })
}

fn window<E: Display>(file: Option<PathBuf>, open: impl FnOnce(Option<PathBuf>) -> Result<(), E>) -> Ran {
    if let Some(word) = file.as_ref().filter(|file| file.extension().is_none() && !file.exists()) {
        return Err(Failure::WrongCall(format!(
            "{} is neither a command nor a file; see `deckplan --help`",
            word.display()
        )));
    }
    open(file).map_err(|error| {
        say(format_args!(
            "deckplan: the window could not be opened: {}",
            error.to_string().rsplit(": ").next().unwrap_or_default()
        ));
        Failure::WrongCall(
            "with no display, use the subcommands, such as `deckplan check PLAN`; see `deckplan --help`".into(),
        )
    })?;
    Ok(Outcome::AllWell)
}

/// A message, on standard error. Users' text could otherwise send codes to the terminal.
fn say(message: impl Display) {
    let _ = writeln!(std::io::stderr(), "{}", one_line(&message.to_string()));
}

/// Results, on standard output. A reader that has had enough, such as `head`, is no failure.
fn print(text: &str) -> Result<(), Failure> {
    let mut out = std::io::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Failure::Unwritable(format!("standard output: {error}")))
        }
        _ => Ok(()),
    }
}

fn print_lines(lines: impl IntoIterator<Item = String>) -> Result<(), Failure> {
    print(&lines.into_iter().map(|line| one_line(&line) + "\n").collect::<String>())
}

impl From<DiskError> for Failure {
    fn from(error: DiskError) -> Self {
        match error {
            DiskError::Write { .. } | DiskError::HeldOpen(_) => Self::Unwritable(error.to_string()),
            DiskError::Read { .. } | DiskError::TooLarge(_) => Self::Unreadable(error.to_string()),
        }
    }
}

impl From<ReadError> for Failure {
    fn from(error: ReadError) -> Self {
        Self::Unreadable(error.to_string())
    }
}

impl From<ExportError> for Failure {
    fn from(error: ExportError) -> Self {
        Self::Unwritable(error.to_string())
    }
}

impl From<UnknownFormat> for Failure {
    fn from(error: UnknownFormat) -> Self {
        Self::WrongCall(error.to_string())
    }
}

/// The index of an id that was given as an option.
fn find<'a, I: From<usize>>(kind: &str, id: &str, ids: impl Iterator<Item = &'a String> + Clone) -> Result<I, Failure> {
    let exact = ids.clone().position(|own| own == id);
    exact.or_else(|| ids.clone().position(|own| own.eq_ignore_ascii_case(id))).map(I::from).ok_or_else(|| {
        let known: Vec<_> = ids.take(30).map(String::as_str).collect();
        Failure::WrongCall(format!("the plan has no {kind} \"{id}\"; its {kind}s are: {}", known.join(", ")))
    })
}
