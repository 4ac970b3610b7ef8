//! A plan and its findings in, a document out.
//!
//! Figures are laid out once as [`Table`]s and pictures once as sheets; each file format only renders those.

mod block_labels;
pub mod cargo_facts;
mod changes;
mod condition;
mod csv;
mod deck_picture;
mod dxf;
mod findings;
mod fonts;
mod gaps;
mod html;
mod json;
mod labels;
mod overlap_sheets;
mod own;
mod page;
mod print;
mod sheet;
mod stow_sheets;
mod svg;
mod table;
pub mod totals;
pub mod weights;
mod work_sheets;
mod work_tables;
mod xlsx;

use std::path::Path;

use itertools::Itertools;
use jiff::civil::Date;

pub use changes::{changes_json, changes_table};
pub use condition::View;
pub use fonts::use_only_the_built_in_font;
pub use json::{route_json, verdict_json};
pub use own::is_own_document;
pub use page::Paper;
pub use sheet::Sheet;
pub use table::{Cell, Table};

use crate::check::{Inspection, Verdict};
use crate::model::{Leg, Plan, PortIndex};
use crate::progress::{Cancelled, Progress};
use crate::summary::{Comparison, work_at};

/// A kind of file, known by its extension.
pub trait Format: Copy + 'static {
    /// The extension and the name of each, the usual one first.
    const ALL: &'static [(Self, &'static str, &'static str)];

    /// Whether it is laid out on pages.
    fn uses_paper(self) -> bool;

    fn of_path(path: &Path) -> Result<Self, UnknownFormat> {
        let extension = path.extension().unwrap_or_default();
        let known = Self::ALL.iter().find(|(_, known, _)| extension.eq_ignore_ascii_case(known));
        known.map(|&(format, ..)| format).ok_or_else(|| UnknownFormat {
            path: path.display().to_string(),
            known: Self::ALL.iter().map(|(_, extension, _)| format!(".{extension}")).collect(),
        })
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{path}: the name must end in one of {}", .known.join(", "))]
pub struct UnknownFormat {
    path: String,
    known: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ReportFormat {
    Html,
    Pdf,
    Xlsx,
    Csv,
    Json,
}

impl Format for ReportFormat {
    const ALL: &'static [(Self, &'static str, &'static str)] = &[
        (Self::Html, "html", "Web page"),
        (Self::Pdf, "pdf", "PDF"),
        (Self::Xlsx, "xlsx", "Excel workbook"),
        (Self::Csv, "csv", "CSV"),
        (Self::Json, "json", "JSON"),
    ];

    fn uses_paper(self) -> bool {
        self == Self::Pdf
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExportFormat {
    Pdf,
    Svg,
    Png,
    Dxf,
    Xlsx,
    Csv,
}

impl Format for ExportFormat {
    const ALL: &'static [(Self, &'static str, &'static str)] = &[
        (Self::Pdf, "pdf", "Stow plan, PDF"),
        (Self::Svg, "svg", "Stow plan, SVG"),
        (Self::Png, "png", "Stow plan, PNG"),
        (Self::Dxf, "dxf", "Stow plan, DXF"),
        (Self::Xlsx, "xlsx", "Unit list, Excel workbook"),
        (Self::Csv, "csv", "Unit list, CSV"),
    ];

    fn uses_paper(self) -> bool {
        matches!(self, Self::Pdf | Self::Svg | Self::Png)
    }
}

/// Of a port's papers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WorkFormat {
    Pdf,
    Xlsx,
    Csv,
}

impl Format for WorkFormat {
    const ALL: &'static [(Self, &'static str, &'static str)] = &[
        (Self::Pdf, "pdf", "For the stevedores and the chief officer, PDF"),
        (Self::Xlsx, "xlsx", "Order of work and the office's figures, Excel workbook"),
        (Self::Csv, "csv", "Order of work, CSV"),
    ];

    fn uses_paper(self) -> bool {
        self == Self::Pdf
    }
}

/// Of what changed between two plans.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ChangesFormat {
    Pdf,
    Xlsx,
    Csv,
    Json,
}

impl Format for ChangesFormat {
    const ALL: &'static [(Self, &'static str, &'static str)] = &[
        (Self::Pdf, "pdf", "PDF"),
        (Self::Xlsx, "xlsx", "Excel workbook"),
        (Self::Csv, "csv", "CSV"),
        (Self::Json, "json", "JSON"),
    ];

    fn uses_paper(self) -> bool {
        self == Self::Pdf
    }
}

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    #[error("the {format} could not be made: {cause}")]
    Library { format: &'static str, cause: String },
}

impl ExportError {
    fn of<E: std::fmt::Display>(format: &'static str) -> impl Fn(E) -> Self {
        move |cause| Self::Library { format, cause: cause.to_string() }
    }
}

#[derive(Debug)]
pub struct Output {
    pub bytes: Vec<u8>,
    /// What did not come out as it should, such as letters that no font has.
    pub warning: Option<String>,
}

impl<T: Into<Vec<u8>>> From<T> for Output {
    fn from(bytes: T) -> Self {
        Self { bytes: bytes.into(), warning: None }
    }
}

/// A plan with a fresh, full check of it. Every document is made from one.
pub struct Checked {
    inspection: Inspection,
    verdict: Verdict,
    /// The day that its documents bear.
    date: Date,
}

impl Checked {
    pub fn new(plan: Plan, date: Date, progress: &Progress) -> Result<Self, Cancelled> {
        let inspection = Inspection::new(plan);
        Ok(Self { verdict: Verdict::full(&inspection, progress)?, inspection, date })
    }

    pub fn plan(&self) -> &Plan {
        self.inspection.plan()
    }

    pub fn verdict(&self) -> &Verdict {
        &self.verdict
    }

    /// The pages of the overlap report.
    pub fn report_sheets(&self, paper: Paper) -> Vec<Sheet> {
        overlap_sheets::sheets(self, paper)
    }

    /// The pages of the stow plan.
    pub fn stow_sheets(&self, view: &View, paper: Paper) -> Vec<Sheet> {
        stow_sheets::all(self, view, paper)
    }

    /// The pages for working one port.
    pub fn port_sheets(&self, port: PortIndex, paper: Paper, progress: &Progress) -> Result<Vec<Sheet>, Cancelled> {
        Ok(work_sheets::all(self, port, &work_at(&self.inspection, &self.verdict, port, progress)?, paper))
    }

    /// For one port, or with `None` for each.
    pub fn port_papers(
        &self,
        format: WorkFormat,
        port: Option<PortIndex>,
        paper: Paper,
        progress: &Progress,
    ) -> Result<Output, ExportError> {
        let ports = self.plan().ports.keys().filter(|&own| port.is_none_or(|port| port == own)).collect_vec();
        let by_port: Vec<_> =
            ports.iter().map(|&port| work_at(&self.inspection, &self.verdict, port, progress)).try_collect()?;
        let all = by_port.concat();
        let mut output = match format {
            WorkFormat::Pdf => {
                let sheets =
                    ports.iter().zip(&by_port).flat_map(|(&port, work)| work_sheets::all(self, port, work, paper));
                print::pdf(&sheets.collect_vec(), self.plan().title(), progress)?
            }
            WorkFormat::Csv => csv::text(&work_tables::order(self, &all))?.into(),
            WorkFormat::Xlsx => xlsx::workbook(&work_tables::workbook(self, &all, port), progress)?.into(),
        };
        let warnings = output.warning.into_iter().chain(work_sheets::no_way_warning(self.plan(), &all));
        output.warning = warnings.reduce(|first, second| format!("{first}\n{second}"));
        Ok(output)
    }

    /// What has changed since an `old` plan.
    pub fn changes_since(
        &self,
        old: &Plan,
        format: ChangesFormat,
        paper: Paper,
        progress: &Progress,
    ) -> Result<Output, ExportError> {
        let comparison = Comparison::new(old, self.plan());
        Ok(match format {
            ChangesFormat::Pdf => {
                print::pdf(&changes::sheets(self, old, &comparison, paper), self.plan().title(), progress)?
            }
            ChangesFormat::Xlsx => {
                xlsx::workbook(&[changes::by_hold(&comparison), changes_table(&comparison)], progress)?.into()
            }
            ChangesFormat::Csv => csv::text(&changes::by_hold(&comparison))?.into(),
            ChangesFormat::Json => changes_json(old, self.plan(), &comparison).into(),
        })
    }

    pub fn overlap_report(
        &self,
        format: ReportFormat,
        paper: Paper,
        progress: &Progress,
    ) -> Result<Output, ExportError> {
        Ok(match format {
            ReportFormat::Html => html::report(self, progress)?.into(),
            ReportFormat::Pdf => print::pdf(&self.report_sheets(paper), self.plan().title(), progress)?,
            ReportFormat::Xlsx => xlsx::workbook(&findings::workbook(self), progress)?.into(),
            ReportFormat::Csv => csv::text(&findings::flat(self))?.into(),
            ReportFormat::Json => verdict_json(self).into(),
        })
    }

    /// The stow plan or the unit list.
    pub fn export(
        &self,
        format: ExportFormat,
        view: &View,
        paper: Paper,
        progress: &Progress,
    ) -> Result<Output, ExportError> {
        let overview = || stow_sheets::first(self, view, paper, format == ExportFormat::Dxf);
        Ok(match format {
            ExportFormat::Pdf => print::pdf(&self.stow_sheets(view, paper), self.plan().title(), progress)?,
            ExportFormat::Png => print::png(&overview())?,
            ExportFormat::Svg => svg::document(&overview(), "").into(),
            ExportFormat::Dxf => dxf::drawing(&overview())?.into(),
            ExportFormat::Xlsx => xlsx::workbook(&totals::workbook(&self.inspection, view), progress)?.into(),
            ExportFormat::Csv => csv::text(&totals::unit_list(&self.inspection, view))?.into(),
        })
    }
}

/// In the local time zone.
pub fn today() -> Date {
    jiff::Zoned::now().date()
}
