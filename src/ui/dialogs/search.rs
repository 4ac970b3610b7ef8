//! The command palette, and Find: a line to type in, over a list that narrows.

use egui::{Button, Key, Modifiers, TextEdit, Ui};

use super::{Dialog, Next};
use crate::model::{DeckIndex, LotIndex, UnitId};
use crate::ui::form::named;
use crate::ui::{App, Command, commands};
use crate::wording::{has_words, one_line};

const MOST_HITS: usize = 12;

#[derive(Clone, Copy)]
enum Hit {
    Command(Command),
    Unit(UnitId),
    Lot(LotIndex),
    Deck(DeckIndex),
}

pub(in crate::ui) struct Search {
    finds_commands: bool,
    text: String,
    current: usize,
}

impl Search {
    pub fn in_commands() -> Self {
        Self { finds_commands: true, text: String::new(), current: 0 }
    }

    pub fn in_plan() -> Self {
        Self { finds_commands: false, ..Self::in_commands() }
    }

    /// Each with its name and a note.
    fn hits(&self, app: &App) -> Vec<(Hit, String, String)> {
        if self.finds_commands {
            let entries = commands::all().filter(|entry| app.can(entry.command) && has_words(entry.label, &self.text));
            let mut hits: Vec<_> = entries
                .map(|entry| (Hit::Command(entry.command), entry.label.to_owned(), entry.key_text(&app.ctx)))
                .collect();
            hits.sort_by_key(|(_, label, _)| !label.to_lowercase().starts_with(&self.text.to_lowercase()));
            return hits.into_iter().take(MOST_HITS).collect();
        }
        let plan = app.editor.plan();
        let id = self.text.to_lowercase().trim_start_matches("unit").trim().parse().ok().map(UnitId);
        let unit = id.and_then(|id| plan.unit(id)).map(|placement| {
            let note =
                format!("{}, deck {}", plan.lots[placement.unit.lot].title(), plan.ship.decks[placement.deck].id);
            (Hit::Unit(placement.unit.id), format!("Unit {}", placement.unit.id), note)
        });
        let lots = plan.lots.iter_enumerated().filter(|(_, lot)| lot.matches(&self.text));
        let lots = lots.map(|(index, lot)| (Hit::Lot(index), lot.full_title(), lot.route()));
        let decks = plan
            .ship
            .decks
            .iter_enumerated()
            .map(|(index, deck)| (Hit::Deck(index), format!("Deck {}", deck.id), String::new()));
        unit.into_iter()
            .chain(lots)
            .chain(decks.filter(|(_, name, _)| has_words(name, &self.text)))
            .take(MOST_HITS)
            .collect()
    }
}

impl Dialog for Search {
    fn title(&self) -> String {
        if self.finds_commands { "All commands" } else { "Find" }.into()
    }

    fn show(&mut self, ui: &mut Ui, app: &mut App) -> Next {
        let pressed = |ui: &Ui, key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let (down, up, enter) = (pressed(ui, Key::ArrowDown), pressed(ui, Key::ArrowUp), pressed(ui, Key::Enter));
        let hint = if self.finds_commands { "Type a command" } else { "A unit's number, a lot, a port or a deck" };
        let field =
            named(ui.add(TextEdit::singleline(&mut self.text).hint_text(hint).desired_width(f32::INFINITY)), hint);
        if !field.has_focus() {
            field.request_focus();
        }
        let hits = self.hits(app);
        let current = if field.changed() { 0 } else { (self.current + usize::from(down)).saturating_sub(up.into()) };
        self.current = current.min(hits.len().saturating_sub(1));

        let mut chosen = hits.get(self.current).filter(|_| enter).map(|hit| hit.0);
        ui.vertical_centered_justified(|ui| {
            ui.set_height(MOST_HITS as f32 * 27.0);
            for (index, (hit, name, note)) in hits.iter().enumerate() {
                let button =
                    Button::selectable(index == self.current, one_line(name)).shortcut_text(one_line(note)).truncate();
                chosen = chosen.or(ui.add(button).clicked().then_some(*hit));
            }
            if hits.is_empty() {
                ui.weak("Nothing matches.");
            }
        });
        match chosen {
            None => return Next::Stay,
            Some(Hit::Command(command)) => app.request(command),
            Some(Hit::Lot(lot)) => app.show_lot(lot),
            Some(Hit::Deck(deck)) => app.show_deck(deck),
            Some(Hit::Unit(id)) => {
                app.editor.reveal(app.editor.plan().unit(id).map(|placement| placement.unit.lot).as_slice());
                app.editor.select([id]);
                app.frame_selection();
            }
        }
        Next::Close
    }
}
