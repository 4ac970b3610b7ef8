//! A whole ship in small, by discharge port.

use egui::{Align2, FontId, Mesh, Pos2, Rect, RichText, Sense, Shape, Stroke, Ui, vec2};

use crate::check::Inspection;
use crate::geometry::{Bounds, Point};
use crate::summary::{ColourBy, Legend};
use crate::ui::theme;

/// In points: the room for a deck's id, and between decks.
const LABEL: f32 = 34.0;
const GAP: f32 = 5.0;
const MOST_IN_LEGEND: usize = 12;

/// It takes all the height that is left.
pub(super) fn show(ui: &mut Ui, inspection: &Inspection) {
    let (plan, palette) = (inspection.plan(), theme::palette(ui));
    let legend = Legend::new(plan, ColourBy::usual(plan));
    ui.horizontal(|ui| {
        for entry in legend.entries.iter().take(MOST_IN_LEGEND) {
            let (swatch, _) = ui.allocate_exact_size(vec2(10.0, 10.0), Sense::hover());
            ui.painter().rect_filled(swatch, 2, theme::colour(entry.colour));
            ui.add(egui::Label::new(RichText::new(&entry.name).small()).truncate());
        }
    });
    let (area, _) = ui.allocate_exact_size(ui.available_size(), Sense::hover());
    let (painter, decks) = (ui.painter_at(area), plan.ship.decks_from_top());
    let ship = Bounds::around(inspection.decks().map(|deck| deck.site().plating.bounds()));
    let cell_of = |columns: usize| area.size() / vec2(columns as f32, decks.len().div_ceil(columns) as f32);
    let scale_of = |columns: usize| {
        ((cell_of(columns) - vec2(LABEL + GAP, GAP)) / vec2(ship.size().x as f32, ship.size().y as f32)).min_elem()
    };
    let columns = (1..=4).max_by(|&a, &b| scale_of(a).total_cmp(&scale_of(b))).unwrap_or(1);
    let (cell, scale, rows) = (cell_of(columns), scale_of(columns), decks.len().div_ceil(columns));

    for (index, &deck) in decks.iter().enumerate() {
        let (view, corner) =
            (inspection.deck(deck), area.min + cell * vec2((index / rows) as f32, (index % rows) as f32));
        let middle = corner + vec2(LABEL, cell.y / 2.0);
        let on_screen =
            |p: Point| -> Pos2 { middle + vec2((p.x - ship.min.x) as f32, (ship.centre().y - p.y) as f32) * scale };
        let rect = |bounds: Bounds| Rect::from_two_pos(on_screen(bounds.min), on_screen(bounds.max));
        let id: String = view.own().id.chars().take(4).collect();
        painter.text(middle - vec2(GAP, 0.0), Align2::RIGHT_CENTER, id, FontId::proportional(11.0), palette.quiet);
        let mut mesh = Mesh::default();
        for panel in view.own().panels.iter().filter(|panel| panel.position().stowed) {
            mesh.add_colored_rect(rect(panel.outline.bounds()), palette.faint);
        }
        for (unit, own) in view.units.iter().enumerate() {
            mesh.add_colored_rect(
                rect(view.index().bounds(unit).grown(0.15)),
                theme::colour(legend.entry(own.lot).colour),
            );
        }
        painter.add(mesh);
        for ring in view.site().plating.region().rings() {
            painter.add(Shape::closed_line(ring.into_iter().map(on_screen).collect(), Stroke::new(1.0, palette.quiet)));
        }
    }
}
