//! The plan's lots and the catalogue, to pick cargo from.

use egui::{Sense, TextEdit, Ui};
use itertools::Itertools;
use typed_index_collections::TiSlice;

use super::cargo_rows::{self, Order, Row};
use super::list_row::{ListRow, list};
use crate::editor::{Revision, Tool};
use crate::format::samples::CATALOGUE;
use crate::model::{Facet, Lot, LotIndex, PerLot, Selector};
use crate::summary::{LotTotal, lot_totals};
use crate::ui::cached::Cached;
use crate::ui::{App, Command, dialogs, form, theme};
use crate::wording::thousands;

const ROW_HEIGHT: f32 = 38.0;

#[derive(Default)]
pub(super) struct State {
    search: String,
    /// `None` until the planner chooses: the catalogue, if the plan came with no lots.
    shows_catalogue: Option<bool>,
    /// The lot that was last picked.
    picked: Option<String>,
    totals: Cached<Revision, PerLot<LotTotal>>,
    order: Order,
    matches: Cached<(Revision, String, bool, Order), Vec<Row>>,
}

impl App {
    /// The lot that a tool should start with: the last picked, or a selected unit's, or the first with units left.
    pub(in crate::ui) fn lot_in_mind(&self) -> Lot {
        let plan = self.editor.plan();
        let picked =
            || plan.lots.iter().chain(CATALOGUE.iter()).find(|lot| Some(&lot.id) == self.panels.cargo.picked.as_ref());
        let selected = || self.editor.selection().units.first().map(|placement| &plan.lots[placement.unit.lot]);
        let waiting = || lot_totals(plan).position(|total| total.waiting() > 0).map(|lot| &plan.lots[lot]);
        picked().or_else(selected).or_else(waiting).or(plan.lots.first()).unwrap_or(&CATALOGUE[0]).clone()
    }

    pub(in crate::ui) fn pick_lot(&mut self, lot: Lot) {
        self.panels.cargo.picked = Some(lot.id.clone());
        if self.is_on(Command::FillTool) { self.start_filling(lot) } else { self.editor.start_placing(lot) }
    }

    pub(in crate::ui) fn start_filling(&mut self, lot: Lot) {
        self.editor.set_tool(Tool::Fill { lot: lot.into(), settings: self.panels.fill });
    }

    pub(in crate::ui) fn show_own_lots(&mut self) {
        self.panels.cargo.shows_catalogue = Some(false);
    }
}

pub(super) fn show(ui: &mut Ui, app: &mut App) {
    let (lots, revision, state) = (app.editor.plan().lots.clone(), app.editor.revision(), &mut app.panels.cargo);
    let shows_catalogue = state.shows_catalogue.get_or_insert(lots.is_empty());
    ui.add_space(4.0);
    let wants_new_lot = ui.horizontal(|ui| {
        ui.selectable_value(shows_catalogue, false, "Cargo");
        ui.selectable_value(shows_catalogue, true, "Catalogue");
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| ui.button("New lot…").clicked()).inner
    });
    let shows_catalogue = *shows_catalogue;
    ui.horizontal(|ui| {
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            if !shows_catalogue {
                form::choose(ui, "Order of the cargo", &mut state.order, Order::options());
            }
            form::named(
                ui.add(TextEdit::singleline(&mut state.search).hint_text("Search").desired_width(f32::INFINITY)),
                "Search the cargo",
            );
        });
    });

    let source: &TiSlice<LotIndex, Lot> = if shows_catalogue { CATALOGUE[..].as_ref() } else { &lots };
    let totals = state.totals.get(revision, || lot_totals(app.editor.plan()));
    let matches =
        state.matches.get((revision, state.search.clone(), shows_catalogue, state.order), || match shows_catalogue {
            true => source.keys().filter(|&lot| source[lot].matches(&state.search)).map(Row::Lot).collect(),
            false => cargo_rows::rows(app.editor.plan(), totals, &state.search, state.order),
        });
    let (mut wants_import, mut wants_mending) = (false, false);
    if !shows_catalogue {
        summary(ui, totals);
        wants_import = lots.is_empty() && ui.button("Import a booking list…").clicked();
        let is_out_of_step = totals.iter().any(|total| total.surplus() > 0)
            || totals.iter().any(|total| total.left() > 0) && totals.iter().any(|total| total.placed > 0);
        wants_mending = is_out_of_step && ui.button("Mend the stow").clicked();
    }
    let mut chosen = None;
    list(ui, if shows_catalogue { "catalogue" } else { "lots" }, ROW_HEIGHT, matches.len(), None, |ui, row| {
        let (index, lot) = match &matches[row] {
            Row::Heading { name, lots } => return heading_row(ui, name, lots, totals),
            &Row::Lot(index) => (index, &source[index]),
        };
        let own = (!shows_catalogue)
            .then(|| (totals[index], theme::colour(app.editor.filter().legend().entry(index).colour)));
        let is_in_hand = app.editor.tool().lot().is_some_and(|in_hand| in_hand.id == lot.id);
        let response = lot_row(ui, lot, own, is_in_hand);
        if response.clicked() || response.drag_started() {
            chosen = Some((index, Action::Pick { drags: response.drag_started() }));
        }
        if own.is_some() {
            response.context_menu(|ui| {
                for (label, action) in [
                    ("Edit the lot…", Action::Edit),
                    ("Select its units", Action::Select),
                    ("New direction…", Action::Direct),
                    ("Stow it somewhere…", Action::Stow),
                    ("An enquiry for more…", Action::Enquire),
                ] {
                    if ui.button(label).clicked() {
                        chosen = Some((index, action));
                    }
                }
            });
        }
    });
    match chosen {
        Some((index, Action::Pick { drags })) => {
            // Keys such as R are for the unit in hand from here on, not for the search.
            ui.memory_mut(|memory| memory.stop_text_input());
            app.canvas.expects_drop = drags;
            if drags {
                app.editor.set_tool(Tool::Select);
            }
            app.pick_lot(source[index].clone());
        }
        Some((index, Action::Edit)) => app.ask(dialogs::EditLot::existing(app.editor.plan(), index)),
        Some((index, Action::Enquire)) => app.ask(dialogs::Enquiry::new(app.editor.plan(), source[index].clone())),
        Some((index, Action::Direct)) => {
            app.ask(dialogs::Directing::new(Selector::of(Facet::Lot, [&source[index].id]), Vec::new()))
        }
        Some((index, Action::Stow)) => {
            app.ask(dialogs::Directing::stow(Selector::of(Facet::Lot, [&source[index].id]), Vec::new()))
        }
        Some((index, Action::Select)) => app.show_lot(index),
        None if wants_new_lot.inner => app.request(Command::NewLot),
        None if wants_mending => app.request(Command::Mend),
        None if wants_import => app.request(Command::ImportCargo),
        None => {}
    }
}

enum Action {
    Pick { drags: bool },
    Edit,
    Direct,
    Stow,
    Enquire,
    Select,
}

impl App {
    pub(in crate::ui) fn show_lot(&mut self, lot: LotIndex) {
        self.editor.reveal(&[lot]);
        self.editor.select_where(|placement| placement.unit.lot == lot);
        self.frame_selection();
    }
}

fn summary(ui: &mut Ui, totals: &PerLot<LotTotal>) {
    let sum = |part: fn(&LotTotal) -> usize| thousands(totals.iter().map(part).sum());
    let is_over = totals.iter().any(|total| total.extra() > 0);
    let extra = if is_over { format!(" · {}\u{A0}not\u{A0}booked", sum(|t| t.extra())) } else { String::new() };
    let is_short = totals.iter().any(|total| total.shut_out() > 0);
    let extra = if is_short { format!("{extra} · {}\u{A0}shut\u{A0}out", sum(|t| t.shut_out())) } else { extra };
    ui.small(match totals.raw[..] {
        [] => "No lots yet. Pick a class from the catalogue, or make a new lot.".into(),
        _ => format!(
            "{} booked · {} placed · {} left{extra}",
            sum(|t| t.booked.unwrap_or(0)),
            sum(|t| t.placed),
            sum(|t| t.left())
        ),
    });
}

fn heading_row(ui: &mut Ui, name: &str, lots: &[LotIndex], totals: &PerLot<LotTotal>) {
    let sum = |part: fn(LotTotal) -> usize| thousands(lots.iter().map(|&lot| part(totals[lot])).sum());
    let (figures, palette) =
        (format!("{} placed · {} left", sum(|total| total.placed), sum(LotTotal::left)), theme::palette(ui));
    let row = ListRow::new(ui, ROW_HEIGHT, false, Sense::hover(), || format!("{name}: {figures}"));
    let right = row.figure(row.rect.width() - 8.0, 25.0, &figures, 11.5, palette.quiet);
    row.text((4.0, right - 6.0), 24.0, name, 14.0, palette.text);
    row.block((4.0, row.rect.width() - 8.0), ROW_HEIGHT - 3.0, 1.0, palette.quiet);
}

/// `own` holds the total and the colour of a lot of the plan.
fn lot_row(ui: &mut Ui, lot: &Lot, own: Option<(LotTotal, egui::Color32)>, is_in_hand: bool) -> egui::Response {
    let palette = theme::palette(ui);
    let row = ListRow::new(ui, ROW_HEIGHT, is_in_hand, Sense::click_and_drag(), || lot.title().into());
    let (mut left, mut right, end) = (6.0, row.rect.width() - 8.0, row.rect.width() - 8.0);
    let mut detail = lot.figures_text();
    if let Some((total, colour)) = own {
        row.block((4.0, 10.0), ROW_HEIGHT / 2.0, 28.0, colour);
        let count = total.due.map_or(total.placed.to_string(), |due| format!("{} / {due}", total.placed));
        let colour = match total.due.map(|due| total.placed.cmp(&due)) {
            Some(std::cmp::Ordering::Equal) if total.has_sailed => palette.quiet,
            Some(_) if total.has_sailed => palette.caution,
            Some(std::cmp::Ordering::Greater) => palette.finding,
            Some(std::cmp::Ordering::Equal) => palette.good,
            _ => palette.text,
        };
        (left, right) = (16.0, row.figure(end, 11.0, &count, 12.5, colour) - 6.0);
        detail = if lot.route().is_empty() { detail } else { format!("{} · {}", lot.id, lot.route()) };
        let shut_out = (total.shut_out() > 0).then(|| format!("{} shut out", total.shut_out()));
        detail = total
            .has_sailed
            .then(|| "Sailed".into())
            .into_iter()
            .chain(shut_out)
            .chain(lot.dangerous_goods())
            .chain([detail])
            .chain(lot.shipper.clone())
            .join(" · ");
    }
    row.text((left, right), 11.0, lot.title(), 13.5, palette.text);
    row.text((left, end), 27.0, &detail, 11.5, palette.quiet);
    row.response
}
