use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use encoding_rs::Encoding;

use crate::import::bookings::{Field, HiddenRows, Status};
use crate::import::{LengthUnit, WeightUnit};
use crate::report::Paper;

/// Stow planning for car carriers. With no command, opens the window.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true, after_help = AFTER_HELP)]
pub(super) struct Arguments {
    /// A plan or ship file to open in the window
    pub file: Option<PathBuf>,
    #[command(subcommand)]
    pub command: Option<Command>,
}

const AFTER_HELP: &str = "\
Exit status:
  0  all is well
  1  findings remain (check), booked units did not fit (fill), the unit is blocked (route),
     or the plans differ (compare)
  2  wrong call
  3  unreadable input
  4  output could not be written";

#[derive(Subcommand)]
pub(super) enum Command {
    /// Make an empty plan for a ship
    New {
        /// A ship file, or a built-in sample: pctc-6500, pctc-9100 or roro-4100
        ship: PathBuf,
        #[command(flatten)]
        output: RonOutput,
        /// The ports, in calling order
        #[arg(long, value_name = "A,B,C")]
        ports: Vec<String>,
    },
    /// Print a plan's findings, and write the overlap report
    Check {
        plan: PathBuf,
        /// Print the findings as JSON
        #[arg(long)]
        json: bool,
        /// Write the report: .html, .pdf, .xlsx, .csv or .json
        #[arg(short, long, value_name = "REPORT")]
        output: Option<PathBuf>,
        /// Replace a file that deckplan did not write
        #[arg(long)]
        force: bool,
        #[arg(long, value_enum, default_value_t, ignore_case = true)]
        paper: Paper,
    },
    /// Write the stow plan or the unit list
    Export(Export),
    /// Print one unit's way to the quay, as JSON
    Route {
        plan: PathBuf,
        #[arg(long, value_name = "ID")]
        unit: u64,
        /// Where it is loaded or discharged. A lot with no ports needs none
        #[arg(long, value_name = "ID")]
        port: Option<String>,
    },
    /// Add or revise lots from a booking list
    ImportCargo(ImportCargo),
    /// Make a ship file from a DXF drawing
    ImportDeck(ImportDeck),
    /// Stow the booked units that are not yet placed
    Fill(Fill),
    /// Record loaded figures, rolled cargo and a departure, or issue the plan
    Revise(Revise),
    /// Print what changed between two plans
    Compare(Compare),
}

#[derive(Args)]
pub(super) struct ImportCargo {
    pub plan: PathBuf,
    /// CSV, text, XLSX, XLS or ODS
    pub list: PathBuf,
    #[command(flatten)]
    pub output: RonOutput,
    /// Take a lot's field from the column with this header, or from none if it is empty
    #[arg(long = "column", value_name = "FIELD=HEADER", value_parser = column)]
    pub columns: Vec<(Field, Option<String>)>,
    /// For sizes whose unit the list does not state
    #[arg(long, value_name = "U", ignore_case = true)]
    pub length_unit: Option<LengthUnit>,
    /// For weights whose unit the list does not state
    #[arg(long, value_name = "U", ignore_case = true)]
    pub weight_unit: Option<WeightUnit>,
    /// A sheet of the workbook to read; give it once for each
    #[arg(long = "sheet", value_name = "NAME")]
    pub sheets: Vec<String>,
    /// What hidden and struck-out rows mean
    #[arg(long, value_name = "WHAT", ignore_case = true)]
    pub hidden_rows: Option<HiddenRows>,
    /// What a status means: booked or cancelled
    #[arg(long = "status", value_name = "TEXT=MEANING", value_parser = status)]
    pub statuses: Vec<(String, Status)>,
    /// Of text that is not Unicode, such as gbk, shift_jis, euc-kr or windows-1252
    #[arg(long, value_name = "NAME", value_parser = encoding)]
    pub encoding: Option<&'static Encoding>,
    /// For a plan that has no ports yet: the ports, in calling order
    #[arg(long, value_name = "A,B,C")]
    pub ports: Option<String>,
    /// Import the good rows of a list that has faulty ones
    #[arg(long)]
    pub skip_bad_rows: bool,
    /// Set the count of each lot that is not in the list to 0
    #[arg(long)]
    pub cancel_missing: bool,
}

fn status(text: &str) -> Result<(String, Status), String> {
    let (status, meaning) = text.rsplit_once('=').ok_or("write it as TEXT=booked or TEXT=cancelled")?;
    Ok((status.into(), clap::ValueEnum::from_str(meaning.trim(), true)?))
}

fn encoding(name: &str) -> Result<&'static Encoding, String> {
    Encoding::for_label_no_replacement(name.as_bytes()).ok_or_else(|| "no encoding has that name".into())
}

fn column(text: &str) -> Result<(Field, Option<String>), String> {
    let (key, header) = text.split_once('=').ok_or("write it as FIELD=HEADER")?;
    let field = Field::all().find(|field| field.key().eq_ignore_ascii_case(key.trim()));
    let field = field
        .ok_or_else(|| format!("the fields are {}", Field::all().map(Field::key).collect::<Vec<_>>().join(", ")))?;
    Ok((field, Some(header.to_owned()).filter(|header| !header.is_empty())))
}

#[derive(Args)]
pub(super) struct ImportDeck {
    /// DXF, text or binary
    pub drawing: PathBuf,
    #[command(flatten)]
    pub output: RonOutput,
    /// Read only this layer; give it once for each
    #[arg(long = "layer", value_name = "NAME")]
    pub layers: Vec<String>,
    /// The drawing's units, whatever the file says
    #[arg(long, value_name = "U", ignore_case = true)]
    pub units: Option<LengthUnit>,
}

#[derive(Args)]
pub(super) struct Fill {
    pub plan: PathBuf,
    #[command(flatten)]
    pub output: RonOutput,
    /// Use only this deck; give it once for each
    #[arg(long = "deck", value_name = "ID")]
    pub decks: Vec<String>,
    /// Stow only this lot; give it once for each. One with no count gets as many as fit
    #[arg(long = "lot", value_name = "ID")]
    pub lots: Vec<String>,
    /// After a revision: take off the surplus, place what is new, and move as few other units as possible
    #[arg(long, conflicts_with = "replan")]
    pub mend: bool,
    /// Take up all that is not locked and has not sailed, and stow it anew
    #[arg(long)]
    pub replan: bool,
    /// Let leftover strips take cars across
    #[arg(long)]
    pub crosswise: bool,
    /// Another seed gives another plan; the same input and seed give the same
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
}

#[derive(Args)]
pub(super) struct RonOutput {
    /// The file to write
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// Replace that file if it exists, or has changed since it was read
    #[arg(long)]
    pub force: bool,
}

#[derive(Args)]
pub(super) struct Export {
    pub plan: PathBuf,
    /// The stow plan as .pdf, .svg, .png or .dxf; the unit list as .csv or .xlsx
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// Replace a file that deckplan did not write
    #[arg(long)]
    pub force: bool,
    /// Show the ship as it leaves this port, and not the whole voyage
    #[arg(long, value_name = "ID")]
    pub port: Option<String>,
    /// The papers for working this port as .pdf, or its order of work as .csv or .xlsx; "all" for every port
    #[arg(long, value_name = "PORT", conflicts_with = "port")]
    pub work: Option<String>,
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub paper: Paper,
}

#[derive(Args)]
pub(super) struct Revise {
    pub plan: PathBuf,
    #[command(flatten)]
    pub output: RonOutput,
    /// How many of a lot were really loaded; give it once for each
    #[arg(long, value_name = "LOT=UNITS", value_parser = assignment::<u32>)]
    pub loaded: Vec<(String, u32)>,
    /// The last port that the ship has left, or "" for none
    #[arg(long, value_name = "PORT")]
    pub sailed: Option<String>,
    /// Book a lot's shut-out units again from a later port; give it once for each
    #[arg(long, value_name = "LOT=PORT", value_parser = assignment::<String>)]
    pub roll: Vec<(String, String)>,
    /// Move the revision letter on
    #[arg(long)]
    pub issue: bool,
}

fn assignment<T: std::str::FromStr>(text: &str) -> Result<(String, T), String> {
    let (lot, value) = text.rsplit_once('=').ok_or("an = is missing")?;
    Ok((lot.trim().into(), value.trim().parse().map_err(|_| format!("\"{value}\" is not a whole number"))?))
}

#[derive(Args)]
pub(super) struct Compare {
    pub old: PathBuf,
    pub new: PathBuf,
    /// Print it as JSON
    #[arg(long)]
    pub json: bool,
    /// Write it as .pdf, .xlsx, .csv or .json
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Replace a file that deckplan did not write
    #[arg(long)]
    pub force: bool,
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub paper: Paper,
}
