use egui::{Sense, Ui};

use super::list_row::{ListRow, list};
use crate::editor::Revision;
use crate::model::{DeckIndex, Leg, PerDeck};
use crate::summary::{self, Tally};
use crate::ui::cached::Cached;
use crate::ui::{App, theme};
use crate::wording::thousands;

pub(super) const ROW_HEIGHT: f32 = 20.0;

#[derive(Default)]
pub(super) struct State {
    tallies: Cached<(Revision, Option<Leg>), PerDeck<Tally>>,
}

pub(super) fn show(ui: &mut Ui, app: &mut App) {
    super::section(ui, "Decks");
    let (editor, state, palette) = (&app.editor, &mut app.panels.decks, theme::palette(ui));
    let (plan, leg, rows) = (editor.plan(), editor.filter().leg, editor.layout().rows());
    let tallies = state.tallies.get((editor.revision(), leg), || summary::by_deck(editor.committed(), leg));
    let longest_id = plan.ship.decks.iter().map(|deck| deck.id.chars().count()).max().unwrap_or(1);
    let (mut shown, mut selected) = (None, None);
    list(ui, "decks", ROW_HEIGHT, rows.len(), None, |ui, index| {
        let (deck, middle) = (rows[index], ROW_HEIGHT / 2.0);
        let (id, findings) = (&plan.ship.decks[deck].id, editor.verdict().open_on_deck(deck));
        let area = editor.committed().deck(deck).site().usable().area();
        let share = if area > 0.0 { tallies[deck].area / area } else { 0.0 };
        let row = ListRow::new(ui, ROW_HEIGHT, false, Sense::click(), || format!("Deck {id}"));
        let (start, end) = ((longest_id as f32 * 7.5 + 14.0).min(76.0), row.rect.width());
        row.text((6.0, start), middle, id, 13.0, palette.text);
        row.block((start, end - 114.0), middle, 7.0, palette.faint);
        row.block((start, egui::lerp(start..=end - 114.0, share.min(1.0) as f32)), middle, 7.0, palette.accent);
        row.figure(end - 78.0, middle, &format!("{:.0}%", 100.0 * share), 12.0, palette.quiet);
        row.figure(end - 40.0, middle, &thousands(tallies[deck].units), 12.0, palette.text);
        if findings > 0 {
            let text = if findings > 99 { "! 99+".into() } else { format!("! {findings}") };
            row.figure(end - 6.0, middle, &text, 12.0, palette.finding);
        }
        let response = row.response.on_hover_text("Area taken, units and findings. Click to go there.");
        shown = shown.or(response.clicked().then_some(deck));
        response.context_menu(|ui| selected = ui.button("Select its units").clicked().then_some(deck));
    });
    shown.into_iter().for_each(|deck| app.show_deck(deck));
    selected.into_iter().for_each(|deck| app.editor.select_where(|placement| placement.deck == deck));
}

impl App {
    pub(in crate::ui) fn show_deck(&mut self, deck: DeckIndex) {
        self.canvas.camera.fit(self.editor.layout().deck_bounds(deck));
    }
}
