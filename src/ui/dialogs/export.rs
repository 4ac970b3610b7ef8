use std::path::PathBuf;

use egui::Ui;

use super::totals::departures;
use super::{Dialog, Next, Question, buttons};
use crate::editor::Notice;
use crate::format::write_atomic;
use crate::model::Leg;
use crate::progress::Progress;
use crate::report::{Checked, ExportError, ExportFormat, Format, Output, Paper, ReportFormat, today};
use crate::ui::App;
use crate::ui::form::Form;
use crate::ui::jobs::Kind;
use crate::ui::picker::Request;
use crate::ui::picker::name_of;

type Make<F> = fn(&Checked, F, Option<Leg>, Paper, &Progress) -> Result<Output, ExportError>;

pub(in crate::ui) struct Export<F> {
    title: &'static str,
    /// Goes between the plan's name and the extension.
    suffix: &'static str,
    format: F,
    /// `None` for a document that covers the whole voyage.
    leg: Option<Option<Leg>>,
    make: Make<F>,
}

impl Export<ReportFormat> {
    pub fn report() -> Self {
        let make: Make<_> = |checked, format, _, paper, progress| checked.overlap_report(format, paper, progress);
        Self { title: "Export the overlap report", suffix: "report", format: ReportFormat::Html, leg: None, make }
    }
}

impl Export<ExportFormat> {
    pub fn plan(leg: Option<Leg>) -> Self {
        let title = "Export the stow plan or unit list";
        Self { title, suffix: "stow", format: ExportFormat::Pdf, leg: Some(leg), make: Checked::export }
    }
}

impl<F: Format + PartialEq + Send> Dialog for Export<F> {
    fn title(&self) -> String {
        self.title.into()
    }

    fn show(&mut self, ui: &mut Ui, app: &mut App) -> Next {
        F::ALL.iter().for_each(|&(format, _, name)| drop(ui.radio_value(&mut self.format, format, name)));
        ui.add_space(4.0);
        let &(_, extension, name) = F::ALL.iter().find(|known| known.0 == self.format).unwrap_or(&F::ALL[0]);
        Form::grid(ui, "export", |form| {
            if let Some(leg) = &mut self.leg {
                form.choice("Departure", leg, departures(app.editor.plan()));
            }
            form.row("Paper", |form| {
                form.ui.add_enabled_ui(self.format.uses_paper(), |ui| {
                    Paper::ALL.into_iter().for_each(|paper| {
                        drop(ui.selectable_value(&mut app.settings.paper, paper, format!("{paper:?}")))
                    });
                })
            });
        });
        buttons(ui, "Export…", true, || {
            let others = F::ALL.iter().map(|known| known.1).filter(|other| *other != extension);
            let save_as = Some(format!("{}-{}.{extension}", app.file_stem(), self.suffix));
            let request =
                Request { title: self.title, kind: (name, [extension].into_iter().chain(others).collect()), save_as };
            let (format, leg, make) = (self.format, self.leg.flatten(), self.make);
            // A name typed with another known extension wins over the choice made here.
            app.pick_file(request, move |app, path| write(app, F::of_path(&path).unwrap_or(format), leg, make, path));
            Next::Close
        })
    }
}

fn write<F: Format + Send>(app: &mut App, format: F, leg: Option<Leg>, make: Make<F>, path: PathBuf) {
    let (plan, paper, name) = (app.editor.plan().clone(), app.settings.paper, name_of(&path));
    let work = move |progress: &Progress| -> Result<_, Box<dyn std::error::Error + Send + Sync>> {
        let output = make(&Checked::new(plan, today(), progress)?, format, leg, paper, progress)?;
        progress.go_on()?;
        write_atomic(&path, &output.bytes)?;
        Ok(output.warning)
    };
    app.jobs.start("Exporting", Kind::Export, work, move |app, result| match result {
        Ok(None) => app.tell(Notice::Done(format!("Exported {name}"))),
        Ok(Some(warning)) => app.ask(Question::message(format!("Exported {name}"), warning)),
        Err(error) => {
            app.ask(Question::message("Nothing was exported", format!("{error}.\n\nAny earlier file is as it was.")))
        }
    });
}
