//! Stability across the voyage: a column for each departure, which follows every edit.

use egui::{Align, Align2, FontId, Layout, Rect, RichText, Sense, Ui, pos2, vec2};
use itertools::Itertools;

use crate::check::{Departure, departures};
use crate::model::{Leg, Port};
use crate::ui::{App, Command, theme};
use crate::wording::{one_line, rounded};

const LINE: f32 = 13.0;
const BARS: f32 = 30.0;
const NAMES: f32 = 52.0;
/// A narrower column has no room for its figures, which then show under the pointer.
const LEAST_COLUMN: f32 = 21.0;

/// A line's name, and its figure for one departure.
type Line = (&'static str, fn(&Departure) -> Option<f64>);

/// The first of each is drawn as bars too.
const WITH_TABLES: [Line; 6] = [
    ("Ballast kt", |own| Some(own.estimate?.ballast / 1000.0)),
    ("GM m", |own| Some(own.estimate?.gm)),
    ("Least GM", |own| Some(own.estimate?.least_gm)),
    ("Draught", |own| Some(own.estimate?.draught)),
    ("List °", |own| own.estimate?.list),
    ("Trim m", |own| own.estimate?.trim),
];
const WITHOUT: [Line; 4] = [
    ("Cargo kt", |own| Some(own.cargo.tonnes / 1000.0)),
    ("VCG m", |own| own.cargo.centres()?.vertical),
    ("LCG m", |own| Some(own.cargo.centres()?.longitudinal)),
    ("Heel kt·m", |own| Some(own.cargo.moment.y / 1000.0)),
];

fn figure_text(figure: Option<f64>) -> String {
    figure.map_or("–".into(), |figure| {
        let decimals = usize::from(figure.abs() < 9.95);
        format!("{:.decimals$}", rounded(figure, decimals as i32))
    })
}

pub(super) fn show(ui: &mut Ui, app: &mut App) {
    ui.add_space(3.0);
    ui.horizontal(|ui| {
        ui.label(super::section_title("Stability, estimated"));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| app.button(ui, Command::Stability, Some("More…")));
    });
    let (plan, palette) = (app.editor.plan(), theme::palette(ui));
    let all = departures(app.editor.shown());
    let lines = if plan.ship.stability.is_some() { &WITH_TABLES[..] } else { &WITHOUT[..] };
    let width = (ui.available_width() - NAMES) / all.len() as f32;
    let shown = if width >= LEAST_COLUMN { lines } else { &lines[..1] };
    let (rect, _) =
        ui.allocate_exact_size(vec2(ui.available_width(), BARS + LINE * (1 + shown.len()) as f32), Sense::hover());
    let middle = |line: usize| rect.top() + BARS + LINE * (line as f32 + 0.5);
    let write = |ui: &Ui, at, anchor, text: &str, colour| {
        ui.painter().text(at, anchor, text, FontId::proportional(10.5), colour)
    };
    for (line, (name, _)) in shown.iter().enumerate() {
        write(ui, pos2(rect.left(), middle(line)), Align2::LEFT_CENTER, name, palette.quiet);
    }
    let capacity = plan.ship.stability.as_ref().map_or(0.0, |tables| tables.ballast_capacity() / 1000.0);
    let tallest = all.iter().filter_map(lines[0].1).fold(capacity.max(0.001), f64::max);

    let mut chosen = None;
    for (column, departure) in all.iter().enumerate() {
        let left = rect.left() + NAMES + width * column as f32;
        let (area, leg) = (Rect::from_x_y_ranges(left..=left + width, rect.y_range()), Leg::leaving(departure.port));
        if app.editor.filter().leg == Some(leg) {
            ui.painter().rect_filled(area, 3, ui.visuals().selection.bg_fill);
        }
        let is_unsound = departure.estimate.is_some_and(|own| !own.is_sound);
        let tank =
            Rect::from_x_y_ranges(area.x_range().shrink(0.2 * width), rect.top() + 2.0..=rect.top() + BARS - 1.0);
        let level = tank.bottom() - tank.height() * (lines[0].1(departure).unwrap_or_default() / tallest) as f32;
        ui.painter().rect_filled(tank, 1, palette.faint.gamma_multiply(0.6));
        ui.painter().rect_filled(tank.with_min_y(level), 1, if is_unsound { palette.finding } else { palette.accent });
        if width >= LEAST_COLUMN {
            let ink = if is_unsound { palette.finding } else { palette.text };
            for (line, (_, figure)) in shown.iter().enumerate() {
                write(
                    ui,
                    pos2(area.center().x, middle(line)),
                    Align2::CENTER_CENTER,
                    &figure_text(figure(departure)),
                    ink,
                );
            }
            let code: String = one_line(Port::short_code(&plan.ports[departure.port].id))
                .chars()
                .take((width / 7.0) as usize)
                .collect();
            write(ui, pos2(area.center().x, middle(shown.len())), Align2::CENTER_CENTER, &code, palette.quiet);
        }
        let name = || {
            let figures =
                lines.iter().map(|(name, figure)| format!("{name} {}", figure_text(figure(departure)))).join(", ");
            format!("Stability {}: {figures}", plan.leg_name(leg).replacen('L', "l", 1))
        };
        let response = ui.interact(area, ui.scope_id().with(column), Sense::click());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, name()));
        chosen = chosen.or(response.on_hover_ui(|ui| drop(ui.label(name()))).clicked().then_some(leg));
    }
    let note = if plan.ship.stability.is_some() {
        "The loading computer has the last word."
    } else {
        "No tables, so her GM is not checked."
    };
    ui.label(RichText::new(note).size(10.5).weak());
    chosen.into_iter().for_each(|leg| app.editor.change_filter(|filter| filter.leg = Some(leg)));
}
