//! Booking lists, as planners receive them.

mod columns;
mod figures;
mod header;
mod identity;
mod lines;
mod list;
mod markings;
mod ports;
mod proposal;
mod reading;
mod remarks;
mod rows;
mod second_row;
mod sheet;
mod words;
mod workbook;

pub use columns::Mapping;
pub use header::Field;
pub use list::List;
pub use proposal::{Booking, Proposal, RowFault};
pub use words::Status;

use super::{LengthUnit, WeightUnit};
use crate::progress::Cancelled;

/// A field's column by its header, or `None` for no column.
pub type ColumnChoices = Vec<(Field, Option<String>)>;

/// What the planner has said about a list, where it cannot be told or was told wrong.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Choices {
    /// Empty for the one visible sheet that holds bookings.
    pub sheets: Vec<String>,
    pub columns: ColumnChoices,
    /// For figures whose unit neither the header nor the cell states.
    pub length_unit: Option<LengthUnit>,
    pub weight_unit: Option<WeightUnit>,
    pub hidden_rows: Option<HiddenRows>,
    /// What a status means, by its text.
    pub statuses: Vec<(String, Status)>,
}

/// What to do with rows that are hidden or struck out.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum HiddenRows {
    Keep,
    Skip,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ListError {
    #[error("the workbook cannot be read: {0}")]
    Workbook(String),
    #[error("too large; the limit is {0}")]
    TooLarge(&'static str),
    #[error("it holds no rows")]
    Empty,
    #[error("it is neither text nor a workbook; save it as CSV, XLSX, XLS or ODS")]
    NotText,
    #[error("row {0}: a quotation mark is opened and never closed")]
    OpenQuote(usize),
    #[error("{0}: a quotation mark makes one cell of the rows up to the next one; take both out")]
    StrayQuotes(String),
    #[error("it is a web page or XML, whatever its name says; open it in a spreadsheet, and save it as XLSX or CSV")]
    WebPage,
    #[error("bookings are hidden or struck out in {0}; say whether they count")]
    HiddenRows(String),
    #[error("there is no sheet \"{name}\"; the sheets are {}", .sheets.join(", "))]
    NoSuchSheet { name: String, sheets: Vec<String> },
    #[error("more than one sheet holds bookings ({}); choose those to read", .0.join(", "))]
    SeveralSheets(Vec<String>),
    #[error("no column has the header \"{header}\"; row {row} has {}", .headers.join(", "))]
    NoSuchColumn { header: String, row: usize, headers: Vec<String> },
    #[error("no column for the {} was found; the likeliest header is row {row}: {}", .field.title().to_lowercase(), .headers.join(", "))]
    MissingColumn { field: Field, row: usize, headers: Vec<String> },
    #[error("both \"{first}\" and \"{second}\" could be the {}; choose one", .field.title().to_lowercase())]
    TwoColumns { field: Field, first: String, second: String },
    #[error("row {row} is a header with other columns than row {first}; import each table as a list of its own")]
    OtherHeader { row: usize, first: usize },
    #[error("column \"{header}\" states no {kind} unit, and {}; say which it is", if .candidates.is_empty() {
        "none makes sense of it".into()
    } else {
        format!("it could be {}", .candidates.join(" or "))
    })]
    UnknownUnit { header: String, kind: &'static str, candidates: Vec<&'static str> },
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}
