//! What was really loaded at a port, what is rolled to a later one, and whether the ship has left.

use std::sync::Arc;

use egui::{Key, Modifiers, RichText, Ui};

use super::{Dialog, Next, Refusal, buttons, list_height};
use crate::editor::Notice;
use crate::fill::surplus;
use crate::model::{Leg, Lot, LotIndex, Plan, PortIndex};
use crate::ui::App;
use crate::ui::form::{self, Form};
use crate::wording::{counted, one_line};

/// With more lots at one port, their figures are imported and not typed.
const MOST_TYPED: usize = 300;

pub(in crate::ui) struct Loaded {
    port: PortIndex,
    has_left: bool,
    lines: Vec<Line>,
    refusal: Refusal,
}

/// One lot that is loaded at the port.
struct Line {
    lot: LotIndex,
    placed: usize,
    loaded: Option<u32>,
    roll_to: Option<PortIndex>,
}

impl Line {
    /// With no figure, what is placed is what sails.
    fn shut_out(&self, plan: &Plan, has_left: bool) -> u32 {
        let loaded = self.loaded.or(has_left.then_some(self.placed as u32));
        plan.lots[self.lot].count.zip(loaded).map_or(0, |(booked, loaded)| booked.saturating_sub(loaded))
    }
}

impl Loaded {
    /// At the next port that the ship has to leave.
    pub fn new(plan: &Plan) -> Self {
        Self::at(plan, PortIndex(plan.sailed.map_or(0, |port| port.0 + 1).min(plan.ports.len() - 1)))
    }

    fn at(plan: &Plan, port: PortIndex) -> Self {
        let placed = plan.placed();
        let here = plan
            .lots
            .iter_enumerated()
            .filter(|(_, lot)| lot.load.as_ref() == Some(&plan.ports[port].id))
            .filter(|&(index, lot)| lot.count != Some(0) || lot.loaded.is_some() || placed[index] > 0)
            .take(MOST_TYPED);
        let rolled_to = |lot: &Lot| plan.legs(&plan.lots[plan.lot_index(&lot.rolled_id())?]).load_port();
        let lines = here.map(|(index, lot)| Line {
            lot: index,
            placed: placed[index],
            loaded: lot.loaded,
            roll_to: rolled_to(lot),
        });
        Self { port, has_left: true, lines: lines.collect(), refusal: Refusal::default() }
    }

    fn fields(&mut self, form: &mut Form, plan: &Plan) {
        for line in &mut self.lines {
            let lot = &plan.lots[line.lot];
            form.row(&one_line(&lot.full_title()).chars().take(34).collect::<String>(), |form| {
                let booked = lot.count.map_or(String::new(), |count| format!("{count} booked, "));
                form.ui.add_sized(
                    [170.0, 20.0],
                    egui::Label::new(RichText::new(format!("{booked}{} placed", line.placed)).weak()),
                );
                let read = |text: &str| {
                    (!text.trim().is_empty())
                        .then(|| text.trim().parse().map_err(|_| "a whole number is needed".to_owned()))
                        .transpose()
                };
                let shown = line.loaded.map(|loaded| loaded.to_string()).unwrap_or_default();
                line.loaded = form.field(&format!("Loaded of {}", lot.id), shown, 56.0, read).unwrap_or(line.loaded);
                form.ui.weak("loaded");
                if let Some(more @ 1..) =
                    line.loaded.zip(lot.count).and_then(|(loaded, booked)| loaded.checked_sub(booked))
                {
                    form.ui.colored_label(form.ui.visuals().warn_fg_color, format!("{more} more than booked"));
                }
                if let shut_out @ 1.. = line.shut_out(plan, self.has_left) {
                    form.ui.add_sized([90.0, 20.0], egui::Label::new(format!("{shut_out} shut out")));
                    let later = plan
                        .later_load_ports(lot)
                        .map(|port| (Some(port), format!("Roll to {}", one_line(&plan.ports[port].id))));
                    form::choose(
                        form.ui,
                        &format!("Roll {}", lot.id),
                        &mut line.roll_to,
                        [(None, "Not rolled".to_owned())].into_iter().chain(later),
                    );
                }
            });
        }
    }

    fn apply(&mut self, app: &mut App) -> Next {
        let (start, mut taken_off) = (app.editor.committed().clone(), 0);
        let result =
            app.editor.edit(if self.has_left { "Record the departure" } else { "Record the loaded figures" }, |plan| {
                for line in &self.lines {
                    Arc::make_mut(&mut plan.lots)[line.lot].loaded = line.loaded;
                    let is_rolled = plan
                        .lot_index(&plan.lots[line.lot].rolled_id())
                        .is_some_and(|rolled| plan.is_record(&plan.lots[rolled]));
                    if let (Some(port), units @ 1.., false) =
                        (line.roll_to, line.shut_out(plan, self.has_left), is_rolled)
                    {
                        plan.roll(line.lot, units, port)?;
                    }
                }
                let earlier = self.port.0.checked_sub(1).map(PortIndex);
                plan.sailed = if self.has_left { plan.sailed.max(Some(self.port)) } else { plan.sailed.min(earlier) };
                let mut too_many = surplus(&start.follow(plan.clone()));
                too_many.retain(|&id| {
                    plan.unit(id).is_some_and(|own| {
                        self.lines.iter().any(|line| line.lot == own.unit.lot && line.loaded.is_some())
                    })
                });
                plan.remove(&too_many);
                taken_off = too_many.len();
                Ok(())
            });
        // With nothing left to plan, the ship as she is now is of more use than all her cargo at once.
        let plan = app.editor.plan();
        if result.is_ok() && self.has_left && plan.lots.iter().all(|lot| plan.is_record(lot)) {
            app.editor.change_filter(|filter| filter.leg = Some(Leg::leaving(self.port)));
        }
        if result.is_ok() && taken_off > 0 {
            app.tell(Notice::Done(format!(
                "Took {} that were not loaded off the open ends of their blocks.",
                counted(taken_off, "unit")
            )));
        }
        self.refusal.of(result)
    }
}

impl Dialog for Loaded {
    fn title(&self) -> String {
        "Loaded figures and sailing".into()
    }

    fn width(&self) -> f32 {
        820.0
    }

    fn show(&mut self, ui: &mut Ui, app: &mut App) -> Next {
        let (plan, mut port) = (app.editor.plan(), self.port);
        ui.horizontal(|ui| {
            ui.label("At");
            if form::choose(
                ui,
                "Port",
                &mut port,
                plan.ports.iter_enumerated().map(|(index, port)| (index, one_line(&port.id))),
            ) {
                *self = Self::at(plan, port);
            }
            ui.checkbox(&mut self.has_left, "The ship has left it, so its cargo is a record");
        });
        ui.weak(if self.lines.is_empty() {
            "Nothing is loaded there, so no figure is needed."
        } else {
            "Type a figure where it differs from what is placed. A list with a Loaded column can be imported too."
        });
        let area = egui::ScrollArea::vertical().max_height(list_height(ui, 100.0)).auto_shrink([false, true]);
        let is_valid = area
            .show(ui, |ui| Form::grid(ui, &format!("loaded {}", self.port.0), |form| self.fields(form, plan)))
            .inner;
        self.refusal.show(ui);
        // Enter ends a figure, of which there are many. It must not also sail the ship.
        if app.was_typing {
            ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
        }
        buttons(ui, if self.has_left { "Sailed" } else { "Apply" }, is_valid, || self.apply(app))
    }
}
