use std::path::PathBuf;
use std::sync::Arc;

use egui::Ui;
use itertools::Itertools;

use super::totals::departures;
use super::{Dialog, Next, Question, buttons};
use crate::editor::{Filter, Notice};
use crate::format::write_atomic;
use crate::model::{Plan, PortIndex};
use crate::progress::Progress;
use crate::report::{
    ChangesFormat, Checked, ExportError, ExportFormat, Format, Output, Paper, ReportFormat, View, WorkFormat, today,
};
use crate::ui::App;
use crate::ui::form::Form;
use crate::ui::jobs::Kind;
use crate::ui::picker::Request;
use crate::ui::picker::name_of;
use crate::wording::one_line;

type Make<F> = fn(&Checked, F, &Subject, Paper, &Progress) -> Result<Output, ExportError>;

/// What a document is of, as far as there is a choice.
#[derive(Clone, Default)]
struct Subject {
    view: View,
    /// `None` for all.
    port: Option<PortIndex>,
    earlier: Option<Arc<Plan>>,
}

/// The fields that the dialog has for it.
enum Choices {
    None,
    /// With the window's own view, and whether the document follows it.
    View(View, bool),
    Port,
}

pub(in crate::ui) struct Export<F> {
    title: &'static str,
    /// Goes between the plan's name and the extension.
    suffix: &'static str,
    format: F,
    subject: Subject,
    choices: Choices,
    make: Make<F>,
    /// Whether the revision moves on, once a file is chosen.
    issues: bool,
}

impl<F: Format> Export<F> {
    fn new(title: &'static str, suffix: &'static str, make: Make<F>) -> Self {
        Self {
            title,
            suffix,
            format: F::ALL[0].0,
            subject: Subject::default(),
            choices: Choices::None,
            make,
            issues: false,
        }
    }

    /// "027W-papers-BEZEE-rev-A".
    fn file_stem(&self, app: &App) -> String {
        let plan = app.editor.plan();
        let port = self.subject.port.and_then(|port| plan.ports.get(port)).map(|port| port.id.clone());
        let revision = if self.issues { Some(plan.next_revision()) } else { plan.revision.clone() };
        let parts = port.into_iter().chain(revision.map(|revision| format!("rev {revision}")));
        let parts = parts.map(|part| part.replace(|letter: char| !letter.is_alphanumeric(), "-"));
        [app.file_stem(), self.suffix.into()].into_iter().chain(parts).join("-")
    }

    fn fields(&mut self, form: &mut Form, plan: &Plan) {
        if self.issues {
            form.fact("Revision", one_line(&plan.next_revision()));
        }
        match &mut self.choices {
            Choices::None => {}
            Choices::View(own, follows) => {
                form.choice("Departure", &mut self.subject.view.leg, departures(plan));
                form.row("Colours", |form| form.ui.checkbox(follows, "As the window colours and filters it"));
                self.subject.view =
                    View { leg: self.subject.view.leg, ..if *follows { own.clone() } else { View::default() } };
            }
            Choices::Port => {
                let ports = plan.ports.iter_enumerated().map(|(index, port)| (Some(index), one_line(&port.id)));
                form.choice("Port", &mut self.subject.port, ports.chain([(None, "All ports".into())]));
            }
        }
    }
}

impl Export<ReportFormat> {
    pub fn report() -> Self {
        Self::new("Export the overlap report", "report", |checked, format, _, paper, progress| {
            checked.overlap_report(format, paper, progress)
        })
    }
}

impl Export<ExportFormat> {
    pub fn plan(filter: &Filter) -> Self {
        let make: Make<_> =
            |checked, format, subject, paper, progress| checked.export(format, &subject.view, paper, progress);
        let view = View { leg: filter.leg, colour_by: filter.colour_by, dimmed: filter.dimmed.clone() };
        let subject = Subject { view: View::of(filter.leg), ..Subject::default() };
        Self {
            subject,
            choices: Choices::View(view, false),
            ..Self::new("Export the stow plan or unit list", "stow", make)
        }
    }

    pub fn issue(filter: &Filter) -> Self {
        Self { title: "Issue the next revision", issues: true, ..Self::plan(filter) }
    }
}

impl Export<WorkFormat> {
    pub fn papers(port: PortIndex) -> Self {
        let make: Make<_> =
            |checked, format, subject, paper, progress| checked.port_papers(format, subject.port, paper, progress);
        let subject = Subject { port: Some(port), ..Subject::default() };
        Self { subject, choices: Choices::Port, ..Self::new("Export a port's papers", "papers", make) }
    }
}

impl Export<ChangesFormat> {
    pub fn changes(earlier: Arc<Plan>) -> Self {
        let make: Make<_> = |checked, format, subject, paper, progress| {
            checked.changes_since(subject.earlier.as_deref().unwrap_or(checked.plan()), format, paper, progress)
        };
        Self {
            subject: Subject { earlier: Some(earlier), ..Subject::default() },
            ..Self::new("Export the changes", "changes", make)
        }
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
            self.fields(form, app.editor.plan());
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
            let save_as = Some(format!("{}.{extension}", self.file_stem(app)));
            let request =
                Request { title: self.title, kind: (name, [extension].into_iter().chain(others).collect()), save_as };
            let (format, subject, make, issues) = (self.format, self.subject.clone(), self.make, self.issues);

            app.pick_file(request, move |app, path| {
                if !issues || app.editor.change("Issue the plan", Plan::issue) {
                    // A name typed with another known extension wins over the choice made here.
                    write(app, F::of_path(&path).unwrap_or(format), subject, make, path);
                }
            });
            Next::Close
        })
    }
}

fn write<F: Format + Send>(app: &mut App, format: F, subject: Subject, make: Make<F>, path: PathBuf) {
    let (plan, paper, name) = (app.editor.plan().clone(), app.settings.paper, name_of(&path));
    let work = move |progress: &Progress| -> Result<_, Box<dyn std::error::Error + Send + Sync>> {
        let output = make(&Checked::new(plan, today(), progress)?, format, &subject, paper, progress)?;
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
