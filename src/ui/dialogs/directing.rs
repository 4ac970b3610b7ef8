//! Says where some cargo goes: as a direction that is kept, or by stowing it there now.

use std::sync::Arc;

use egui::{RichText, Ui};
use itertools::Itertools;

use super::{Dialog, Next, Question, Refusal, buttons, list_height, pickers};
use crate::editor::{Notice, Revision};
use crate::fill::{StowOptions, Stowage, stow_all, without_strays};
use crate::model::{Apart, Direction, Facet, LotIndex, Place, Plan, Quantity, Selector, Ship};
use crate::progress::Progress;
use crate::ui::form::Form;
use crate::ui::jobs::Kind;
use crate::ui::{App, Command};
use crate::wording::{counted, sentence};

/// In metres, until the planner types another.
const USUAL_DISTANCE: f64 = 6.0;

#[derive(Clone, Copy, PartialEq)]
enum Verb {
    Only,
    Never,
    Apart,
    StowNow,
}

pub(in crate::ui) struct Directing {
    /// Of the direction that it replaces.
    index: Option<usize>,
    verb: Verb,
    cargo: Selector,
    places: Vec<Place>,
    apart: Apart,
    reason: Option<String>,
    /// Whether units that stand elsewhere are stowed anew too.
    moves_placed: bool,
    refusal: Refusal,
}

impl Directing {
    /// A place with no cargo named is most likely to be kept free.
    pub fn new(cargo: Selector, places: Vec<Place>) -> Self {
        Self {
            index: None,
            verb: if cargo.takes_all() && places.iter().any(|place| place.outline.is_some()) {
                Verb::Never
            } else {
                Verb::Only
            },
            cargo,
            places,
            apart: Apart { from: Selector::default(), by: USUAL_DISTANCE },
            reason: None,
            moves_placed: true,
            refusal: Refusal::default(),
        }
    }

    pub fn stow(cargo: Selector, places: Vec<Place>) -> Self {
        Self { verb: Verb::StowNow, ..Self::new(cargo, places) }
    }

    /// `None` for one that says several things at once, as only a file can.
    pub fn existing(plan: &Plan, index: usize) -> Option<Self> {
        let Direction { cargo, only, never, apart, reason } = plan.directions[index].clone();
        let said = [(Verb::Only, !only.is_empty()), (Verb::Never, !never.is_empty()), (Verb::Apart, apart.is_some())];
        let (verb, _) = said.into_iter().filter(|&(_, is_said)| is_said).exactly_one().ok()?;
        let new = Self::new(cargo, [only, never].concat());
        Some(Self { index: Some(index), verb, reason, apart: apart.unwrap_or(new.apart.clone()), ..new })
    }

    /// With its decks from the bottom up.
    fn direction(&self, ship: &Ship) -> Direction {
        let sorted = self.places.iter().cloned().sorted_by_key(|place| ship.deck_index(&place.deck));
        let places_if = |is_meant: bool| sorted.clone().filter(|_| is_meant).collect();
        Direction {
            cargo: self.cargo.clone(),
            only: places_if(matches!(self.verb, Verb::Only | Verb::StowNow)),
            never: places_if(self.verb == Verb::Never),
            apart: (self.verb == Verb::Apart).then(|| self.apart.clone()),
            reason: self.reason.clone(),
        }
    }

    /// Says whether its fields hold good values.
    fn choices(&mut self, ui: &mut Ui, plan: &Plan, height: f32) -> bool {
        let scroll = |id: &str| {
            egui::ScrollArea::vertical().id_salt(id).max_height(height).min_scrolled_height(height).auto_shrink(false)
        };
        ui.columns(2, |columns| {
            columns[0].strong("Which cargo");
            scroll("cargo").show(&mut columns[0], |ui| {
                pickers::cargo(ui, "Cargo", plan, &mut self.cargo);
                ui.weak("With nothing chosen, all cargo.");
            });
            columns[1].horizontal(|ui| {
                for (verb, label) in
                    [(Verb::Only, "Only here"), (Verb::Never, "Never here"), (Verb::Apart, "Apart from")]
                {
                    ui.radio_value(&mut self.verb, verb, label);
                }
                if self.index.is_none() {
                    ui.radio_value(&mut self.verb, Verb::StowNow, "Stow here now");
                }
            });
            let right = scroll("places").show(&mut columns[1], |ui| {
                if self.verb != Verb::Apart {
                    pickers::places(ui, &plan.ship, &mut self.places);
                    ui.weak("Click decks or holds. Shift + click takes a run of decks.");
                    return true;
                }
                pickers::cargo(ui, "Other cargo", plan, &mut self.apart.from);
                Form::grid(ui, "apart", |form| _ = form.number("Distance", &mut self.apart.by, Quantity::DISTANCE))
            });
            right.inner
        })
    }

    fn keep(&mut self, app: &mut App, direction: Direction) -> Next {
        let done = Notice::Done(format!("{}.", direction.describe()));
        let result =
            app.editor.edit(if self.index.is_some() { "Change the direction" } else { "Add a direction" }, |plan| {
                let directions = Arc::make_mut(&mut plan.directions);
                match self.index {
                    Some(index) => directions[index] = direction,
                    None => directions.push(direction),
                }
                Ok(())
            });
        if result.is_ok() {
            app.tell(done);
        }
        self.refusal.of(result)
    }

    fn stow_now(&self, app: &mut App, lots: Vec<LotIndex>) -> Next {
        let (start, started_at, moves_placed) =
            (app.editor.committed().clone(), app.editor.revision(), self.moves_placed);
        let options = StowOptions { places: self.places.clone(), lots, ..StowOptions::default() };
        let work = move |progress: &Progress| {
            let start = if moves_placed { without_strays(&start, &options) } else { start };
            stow_all(&start, &options, progress)
        };
        app.jobs.start("Stowing", Kind::Edit(started_at), work, move |app, stowage| {
            if let Ok(stowage) = stowage {
                app.take_stowage("Stow these here", started_at, &stowage);
            }
        });
        Next::Close
    }
}

impl App {
    /// The entries of a context menu on some cargo, or on some places.
    pub(in crate::ui) fn offer_directing(&mut self, ui: &mut Ui, cargo: Selector, places: Vec<Place>) {
        if ui.button("New direction…").clicked() {
            self.ask(Directing::new(cargo, places));
        } else if ui.button(if places.is_empty() { "Stow it somewhere…" } else { "Stow cargo here…" }).clicked() {
            self.ask(Directing::stow(cargo, places));
        }
    }

    /// Makes it the plan, and says what it left behind.
    pub(in crate::ui) fn take_stowage(&mut self, name: &str, started_at: Revision, stowage: &Stowage) {
        if self.editor.accept_stowage(name, started_at, stowage) && !stowage.left.is_empty() {
            let causes = stowage.left.iter().take(100).map(|left| left.describe(&stowage.plan));
            let advice = "To stow anew all that has not sailed may make room, but moves most units.".to_owned();
            let text = [stowage.summary()].into_iter().chain(causes).chain([advice]).join("\n\n");
            let question =
                Question::new("Not everything fits", text).answer("Replan…", |app| app.request(Command::Replan));
            self.ask(question.or("Keep this"));
        }
    }
}

impl Dialog for Directing {
    fn title(&self) -> String {
        if self.verb == Verb::StowNow { "Stow these here" } else { "Direction" }.into()
    }

    fn width(&self) -> f32 {
        900.0
    }

    fn show(&mut self, ui: &mut Ui, app: &mut App) -> Next {
        let plan = app.editor.plan();
        let is_valid = self.choices(ui, plan, list_height(ui, 170.0).min(330.0));
        ui.separator();
        let direction = self.direction(&plan.ship);
        let is_whole = is_valid && direction.validate(&plan.ship).is_ok();
        let lots = plan.lots.keys().filter(|&lot| self.cargo.matches(&plan.lots[lot])).collect_vec();
        let wish = if is_whole { direction.wish() } else { format!("{} …", sentence(self.cargo.describe())) };
        ui.add(egui::Label::new(RichText::new(wish).size(15.0)).truncate());
        let units = lots.iter().filter_map(|&lot| plan.lots[lot].count).map(|count| count as usize).sum();
        ui.weak(format!("That is {} now, with {} booked.", counted(lots.len(), "lot"), counted(units, "unit")));
        if self.verb == Verb::StowNow {
            ui.checkbox(
                &mut self.moves_placed,
                "Move its units that stand elsewhere, unless they are locked or have sailed",
            );
            let booked = lots
                .into_iter()
                .filter(|&lot| plan.lots[lot].due().is_some() || self.cargo.lists(Facet::Lot, &plan.lots[lot].id))
                .collect_vec();
            return buttons(ui, "Stow", is_whole && !booked.is_empty() && !app.jobs.any_edit(), || {
                self.stow_now(app, booked)
            });
        }
        Form::grid(ui, "reason", |form| form.optional_text("Reason", &mut self.reason));
        self.refusal.show(ui);
        buttons(ui, if self.index.is_some() { "Apply" } else { "Add the direction" }, is_whole, || {
            self.keep(app, direction)
        })
    }
}
