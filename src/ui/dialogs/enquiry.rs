//! Would so many more fit? It is answered without touching the plan.

use std::sync::Arc;

use egui::{RichText, Ui};
use itertools::Itertools;

use super::{Dialog, Next, button_row, main_button};
use crate::editor::{Notice, Revision};
use crate::fill::{Answer, enquire};
use crate::format::samples::CATALOGUE;
use crate::model::{Lot, Plan, unused_id};
use crate::summary::Score;
use crate::ui::App;
use crate::ui::form::{Form, named};
use crate::ui::jobs::Task;
use crate::wording::{counted, one_line, sentence, thousands, whole_tonnes};

const WAYS: [&str; 2] = ["As she is stowed", "If what has not sailed is replanned"];
const MOST_LOTS: usize = 500;

/// For the first so many of the [`WAYS`]. Each has the machine to itself, so that the first comes sooner.
type Answers = Vec<Task<Option<Answer>>>;

pub(in crate::ui) struct Enquiry {
    lot: Lot,
    /// Of the lot as it was when it was asked about, and of the plan as it was then.
    asked: Option<(Lot, Revision, Answers)>,
}

impl Enquiry {
    /// For more units like those of a lot or a class.
    pub fn new(plan: &Plan, like: Lot) -> Self {
        let open =
            plan.ports.iter().skip(plan.sailed.map_or(0, |port| port.0 + 1)).map(|port| port.id.clone()).collect_vec();
        let keep = |own: Option<String>, usual: Option<&String>| {
            own.filter(|own| open.contains(own)).or(usual.cloned().filter(|_| open.len() > 1))
        };
        let (load, discharge) = (keep(like.load.clone(), open.first()), keep(like.discharge.clone(), open.last()));
        let id = unused_id("Enquiry ", plan.lots.iter().map(|lot| &lot.id));
        Self {
            lot: Lot { id, name: Some(like.title().into()), count: Some(100), loaded: None, load, discharge, ..like },
            asked: None,
        }
    }

    fn fields(&mut self, form: &mut Form, plan: &Plan) {
        form.count("Units", &mut self.lot.count, "");
        form.start_at_the_top();
        let kinds = plan.lots.iter().take(MOST_LOTS).chain(CATALOGUE.iter()).unique_by(|lot| lot.title());
        let mut like = kinds.clone().find(|lot| lot.title() == self.lot.title());
        if form.choice("Of", &mut like, kinds.map(|lot| (Some(lot), one_line(lot.title()))))
            && let Some(like) = like
        {
            let Lot { id, count, load, discharge, .. } = std::mem::take(&mut self.lot);
            self.lot =
                Lot { id, name: Some(like.title().into()), count, loaded: None, load, discharge, ..like.clone() };
        }
        form.fact("Each", self.lot.figures_text());
        let open = || {
            plan.ports
                .iter()
                .skip(plan.sailed.map_or(0, |port| port.0 + 1))
                .map(|port| (Some(port.id.clone()), one_line(&port.id)))
        };
        if !plan.ports.is_empty() {
            form.choice("From", &mut self.lot.load, open());
            form.choice("To", &mut self.lot.discharge, open());
        }
        form.text("Booking", &mut self.lot.id);
    }

    /// Starts on the next answer when the last is there.
    fn go_on(&mut self, app: &mut App) {
        let Some((lot, _, answers)) = &mut self.asked else { return };
        if answers.len() < WAYS.len() && answers.iter().all(|task| task.answer().is_some()) {
            let (start, lot, may_replan) = (app.editor.committed().clone(), lot.clone(), !answers.is_empty());
            answers.push(
                app.jobs
                    .task("Answering the enquiry", move |progress| enquire(&start, &lot, may_replan, progress).ok()),
            );
        }
    }

    fn problem(&self, plan: &Plan) -> Option<String> {
        match plan.validate_lot(&self.lot) {
            _ if plan.lot_index(&self.lot.id).is_some() => Some("The plan has that booking already.".into()),
            _ if plan.is_record(&self.lot) => Some("The ship has left her last load port.".into()),
            Err(fault) => Some(format!("{}.", sentence(fault.cause))),
            Ok(()) => None,
        }
    }
}

/// "Blocks: 41 to 43. Most ballast: 2,140 t to 2,300 t.", and all else that booking it would change.
fn cost(before: Option<&Score>, Answer { fits, score, stowage }: &Answer) -> String {
    let Some(before) = before else { return String::new() };
    let ballast = before.ballast.zip(score.ballast);
    let others_left =
        stowage.left.iter().filter(|left| Some(left.lot) != stowage.plan.lots.last_key()).map(|left| left.units).sum();
    let besides = [
        ("Moves", stowage.moved, "unit", ""),
        ("Sets", stowage.panels_set, "panel", " anew"),
        ("Places", stowage.placed.saturating_sub(*fits), "unit", " of other bookings"),
        ("Leaves", others_left, "unit", " of other bookings with no place"),
    ];
    let besides = besides
        .into_iter()
        .filter(|part| part.1 > 0)
        .map(|(verb, count, noun, rest)| format!("{verb} {}{rest}.", counted(count, noun)));
    [format!("Blocks: {} to {}.", before.blocks, score.blocks)]
        .into_iter()
        .chain(ballast.map(|(was, now)| format!("Most ballast: {} to {}.", whole_tonnes(was), whole_tonnes(now))))
        .chain(besides)
        .join(" ")
}

impl Dialog for Enquiry {
    fn title(&self) -> String {
        "Answer an enquiry".into()
    }

    fn width(&self) -> f32 {
        600.0
    }

    fn show(&mut self, ui: &mut Ui, app: &mut App) -> Next {
        let is_valid =
            Form::grid(ui, "enquiry", |form| self.fields(form, app.editor.plan())) && self.lot.count > Some(0);
        let problem = self.problem(app.editor.plan());
        problem.iter().for_each(|problem| drop(ui.colored_label(ui.visuals().warn_fg_color, problem)));
        self.asked.take_if(|(lot, revision, _)| *lot != self.lot || *revision != app.editor.revision());
        self.go_on(app);
        for (way, task) in WAYS.into_iter().zip(self.asked.iter().flat_map(|(.., answers)| answers)) {
            ui.separator();
            if task.answer().is_none() {
                ui.weak(format!("{way}…"));
            }
            let Some(Some(answer)) = task.shown(ui) else { continue };
            let wanted = self.lot.count.unwrap_or_default() as usize;
            let (fits, label) = if answer.fits == wanted { ("all ", "Book them") } else { ("", "Book those") };
            let is_booked = ui.horizontal(|ui| {
                ui.label(RichText::new(format!("{way}: {fits}{} fit", thousands(answer.fits))).size(15.0));
                let button = |ui: &mut Ui| {
                    named(ui.add_enabled(answer.fits > 0, egui::Button::new(label)), &format!("{label}: {way}"))
                        .clicked()
                };
                ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), button).inner
            });
            ui.weak(cost(app.background.score.as_ref(), answer));
            if let Some(left) =
                answer.stowage.left.iter().find(|left| answer.stowage.plan.lots[left.lot].id == self.lot.id)
            {
                ui.weak(format!("For the rest, {}.", left.why.describe(&answer.stowage.plan)));
            }
            if is_booked.inner {
                let mut plan = answer.stowage.plan.clone();
                Arc::make_mut(&mut plan.lots)
                    .last_mut()
                    .into_iter()
                    .for_each(|lot| lot.count = Some(answer.fits as u32));
                app.editor.change("Book the enquiry", |own| *own = plan);
                app.tell(Notice::Done(format!("Booked and placed {}.", counted(answer.fits, "unit"))));
                return Next::Close;
            }
        }
        let (is_asked, is_closed) = button_row(ui, |ui| {
            (
                main_button(ui, "Ask", is_valid && problem.is_none() && self.asked.is_none()),
                ui.button("Close").clicked(),
            )
        });
        if is_asked {
            self.asked = Some((self.lot.clone(), app.editor.revision(), Vec::new()));
            self.go_on(app);
        }
        Next::close_if(is_closed)
    }
}
