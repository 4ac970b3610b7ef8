//! The ship from the side: her decks by her holds, each with its cargo. A click leads to the place.

use std::collections::BTreeMap;

use egui::{Align, Align2, FontId, Layout, Rect, RichText, Sense, Ui, pos2, vec2};
use itertools::Itertools;

use super::{ListRow, list};
use crate::check::{DeckView, Tally};
use crate::editor::Editor;
use crate::geometry::{Bounds, point};
use crate::model::{DeckIndex, Hold, Leg, PerDeck, Place, Selector, Ship, Unit};
use crate::summary::{self, Legend};
use crate::ui::cached::{Cached, Same};
use crate::ui::{App, Command, theme};
use crate::wording::{counted, one_line, sentence, thousands};

pub(super) const ROW_HEIGHT: f32 = 18.0;
/// Of its title, and the names of the holds.
pub(super) const HEAD_HEIGHT: f32 = 50.0;
/// In points, beside the decks: the room for how full each is, or its findings.
const TAIL: f32 = 38.0;

#[derive(Default)]
pub(super) struct State {
    shows_tonnes: bool,
    decks: PerDeck<Cached<Key, Vec<Space>>>,
}

type Key = (Same<Vec<Unit>>, Same<Legend>, Same<Ship>);

/// The part of a deck that is in one hold.
struct Space {
    hold: Option<String>,
    from: f64,
    to: f64,
    tally: Tally,
    /// The area of the units of each legend entry.
    colours: BTreeMap<usize, f64>,
}

/// With all cargo on show, a deck is taken as it is when fullest.
fn leg_of(editor: &Editor, deck: DeckView) -> Leg {
    editor.filter().leg.unwrap_or_else(|| summary::fullest_leg_of(deck))
}

/// From aft. What lies outside every hold goes with the nearest.
fn spaces(editor: &Editor, deck: DeckView) -> Vec<Space> {
    let extent = deck.site().plating.bounds();
    let space = |hold: Option<&Hold>| Space {
        hold: hold.map(|hold| hold.id.clone()),
        from: hold.map_or(extent.min.x, |hold| hold.from.max(extent.min.x)),
        to: hold.map_or(extent.max.x, |hold| hold.to.min(extent.max.x)),
        tally: Tally::default(),
        colours: BTreeMap::new(),
    };
    let in_holds = deck.plan.ship.holds.iter().map(Some).map(space).filter(|space| space.from < space.to);
    let mut spaces = in_holds.sorted_by(|a, b| a.from.total_cmp(&b.from)).pad_using(1, |_| space(None)).collect_vec();
    let (leg, last) = (leg_of(editor, deck), spaces.len() - 1);
    for unit in deck.units.iter().filter(|unit| deck.profiles[unit.lot].legs.includes(leg)) {
        let index = spaces.partition_point(|space| space.to <= unit.pose.at.x).min(last);
        spaces[index].tally += Tally::of_unit(deck, unit);
        *spaces[index].colours.entry(editor.filter().legend().of_lot[unit.lot]).or_default() +=
            deck.profiles[unit.lot].slot_area;
    }
    spaces
}

/// Its cargo fills it from the left, in the legend's colours, as far as it fills the `area`.
fn paint(ui: &Ui, rect: Rect, space: &Space, area: f64, legend: &Legend, shows_tonnes: bool) {
    let palette = theme::palette(ui);
    ui.painter().rect_filled(rect, 2, ui.visuals().widgets.inactive.bg_fill);
    let (mut left, whole) = (rect.left(), area.max(space.tally.area));
    for (&entry, own) in &space.colours {
        let right = left + (rect.width() * (own / whole) as f32).max(1.5);
        let bar = Rect::from_x_y_ranges(left..=right.min(rect.right()), rect.bottom() - 4.5..=rect.bottom());
        ui.painter().rect_filled(bar, 0, theme::colour(legend.entries[entry].colour));
        left = right;
    }
    if space.tally.units > 0 && rect.width() > 17.0 {
        let figure = if shows_tonnes { space.tally.tonnes.round() as usize } else { space.tally.units };
        let font = FontId::proportional(11.0);
        ui.painter().text(
            rect.center_top() + vec2(0.0, 6.0),
            Align2::CENTER_CENTER,
            thousands(figure),
            font,
            palette.text,
        );
    }
}

pub(super) fn show(ui: &mut Ui, app: &mut App) {
    let mut state = std::mem::take(&mut app.panels.side_view);
    ui.add_space(3.0);
    ui.horizontal(|ui| {
        ui.label(super::section_title("Decks"));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.selectable_value(&mut state.shows_tonnes, true, RichText::new("Tonnes").small());
            ui.selectable_value(&mut state.shows_tonnes, false, RichText::new("Units").small());
        });
    });
    let (inspection, palette) = (app.editor.committed().clone(), theme::palette(ui));
    let (ship, rows) = (&inspection.plan().ship, app.editor.layout().rows().to_vec());
    state.decks.resize_with(rows.len(), Cached::default);
    let extent = Bounds::around(inspection.decks().map(|deck| deck.site().plating.bounds()));
    let longest_id = ship.decks.iter().map(|deck| deck.id.chars().count()).max().unwrap_or(1);
    let (head, _) = ui.allocate_exact_size(vec2(ui.available_width(), 11.0), Sense::hover());
    let hull = head.left() + (longest_id as f32 * 7.0 + 10.0).min(62.0)..=head.right() - TAIL;
    let along = |x: f64| egui::remap_clamp(x as f32, extent.min.x as f32..=extent.max.x as f32, hull.clone());
    for hold in ship.holds.iter().filter(|hold| along(hold.to) - along(hold.from) > 14.0) {
        let (at, room) =
            (pos2(along(hold.from).midpoint(along(hold.to)), head.center().y), along(hold.to) - along(hold.from));
        let name = if room > 38.0 { format!("Hold {}", one_line(&hold.id)) } else { one_line(&hold.id) };
        ui.painter().text(at, Align2::CENTER_CENTER, name, FontId::proportional(10.5), palette.quiet);
    }

    list(ui, "decks", ROW_HEIGHT, rows.len(), None, |ui, index| {
        let deck = inspection.deck(rows[index]);
        let (id, area, middle) = (&deck.own().id, deck.site().usable().area(), ROW_HEIGHT / 2.0);
        let row = ListRow::new(ui, ROW_HEIGHT, false, Sense::hover(), String::new);
        row.text((3.0, hull.start() - head.left()), middle, id, 12.5, palette.text);
        let leg = leg_of(&app.editor, deck);
        let (text, colour) = match app.editor.verdict().open_on_deck(deck.deck) {
            0 if area < 1.0 => ("–".into(), palette.quiet),
            0 => (format!("{:.0}%", 100.0 * deck.aboard(leg).area / area), palette.quiet),
            100.. => ("! 99+".into(), palette.finding),
            findings => (format!("! {findings}"), palette.finding),
        };
        row.figure(row.rect.width() - 4.0, middle, &text, 11.5, colour);
        let (line, row_id) = (row.rect, row.response.id);
        let response = ui.interact(line.with_max_x(*hull.start()), row_id.with("name"), Sense::click());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, format!("Deck {id}")));
        if response.clicked() {
            app.show_deck(deck.deck);
        }
        response.context_menu(|ui| menu(ui, app, deck.deck, Place::deck(id)));

        let legend = app.editor.filter().legend().clone();
        let key = (Same(deck.plan.stow[deck.deck].clone()), Same(legend.clone()), Same(ship.clone()));
        for (number, space) in state.decks[deck.deck].get(key, || spaces(&app.editor, deck)).iter().enumerate() {
            let rect =
                Rect::from_x_y_ranges(along(space.from) + 0.5..=along(space.to) - 0.5, line.y_range().shrink(1.0));
            let share = (space.to - space.from) / deck.site().plating.bounds().size().x;
            paint(ui, rect, space, area * share, &legend, state.shows_tonnes);
            let place = Place { hold: space.hold.clone(), ..Place::deck(id) };
            let name = || {
                let cargo = format!("{}, {}", counted(space.tally.units, "unit"), space.tally.weight_text());
                format!(
                    "{}: {cargo} ({})",
                    sentence(Place::describe(std::slice::from_ref(&place))),
                    deck.plan.leg_name(leg)
                )
            };
            let cell = ui.interact(rect, response.id.with(number), Sense::click());
            cell.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, name()));
            if cell.clicked() {
                let whole = deck.site().plating.bounds();
                let part = Bounds::between(point(space.from, whole.min.y), point(space.to, whole.max.y));
                app.editor.unfold(Some(deck.deck));
                app.canvas.camera.fit(part.shifted(app.editor.layout().shift(deck.deck)));
            }
            cell.on_hover_ui(|ui| drop(ui.label(name()))).context_menu(|ui| menu(ui, app, deck.deck, place.clone()));
        }
    });
    app.panels.side_view = state;
}

fn menu(ui: &mut Ui, app: &mut App, deck: DeckIndex, place: Place) {
    if ui.button("Select its units").clicked() {
        let ship = app.editor.plan().ship.clone();
        let is_in_hold = |x: f64| place.hold.is_none() || ship.hold_at(x).map(|hold| &hold.id) == place.hold.as_ref();
        app.editor.select_where(|own| own.deck == deck && is_in_hold(own.unit.pose.at.x));
    }
    if ui.button("Tidy the deck").clicked() {
        app.editor.select_where(|own| own.deck == deck);
        app.request(Command::Tidy);
    }
    app.offer_directing(ui, Selector::default(), vec![place]);
}

impl App {
    pub(in crate::ui) fn show_deck(&mut self, deck: DeckIndex) {
        self.editor.unfold(Some(deck));
        self.canvas.camera.fit(self.editor.layout().deck_bounds(deck));
    }
}
