//! Above the canvas: which departure is shown, and what the colours mean.

use egui::{Button, RichText, Sense, Ui, vec2};
use itertools::Itertools;

use crate::model::{Leg, Port};
use crate::summary::ColourBy;
use crate::ui::{App, Command, dialogs, form, theme};
use crate::wording::{counted, one_line};

const MOST_LEGEND_ENTRIES: usize = 60;

pub(super) fn show(ui: &mut Ui, app: &mut App) {
    ui.add_space(2.0);
    strip(ui, "departures", |ui| departures(ui, app));
    strip(ui, "legend", |ui| legend(ui, app));
}

/// One line that scrolls sideways, so that the canvas never jumps.
fn strip(ui: &mut Ui, id: &str, content: impl FnOnce(&mut Ui)) {
    egui::ScrollArea::horizontal().id_salt(id).show(ui, |ui| ui.horizontal(content));
}

fn departures(ui: &mut Ui, app: &mut App) {
    let (plan, shown) = (app.editor.plan(), app.editor.filter().leg);
    if plan.ports.is_empty() {
        ui.weak("This plan has no ports yet.");
        return app.button(ui, Command::Voyage, Some("Enter the ports…"));
    }
    let mut chosen = ui.selectable_label(shown.is_none(), "All cargo").clicked().then_some(None);
    if plan.lots.iter().any(|lot| lot.load.is_none() && lot.discharge.is_some())
        && ui.selectable_label(shown == Some(Leg::FIRST), "Arrival").clicked()
    {
        chosen = Some(Some(Leg::FIRST));
    }
    ui.weak("or on leaving");
    // A shift that is waived has still to be made.
    let by_port = app.editor.verdict().blocked().filter_map(|finding| Some((finding.port?, finding))).into_group_map();
    for (index, port) in plan.ports.iter_enumerated() {
        if index.0 > 0 {
            ui.weak("›");
        }
        let blocked = || by_port.get(&index).into_iter().flatten();
        let code = one_line(Port::short_code(&port.id)) + if Some(index) <= plan.sailed { " sailed" } else { "" };
        let text = RichText::new(
            match (blocked().count(), blocked().flat_map(|finding| finding.blockers()).unique().count()) {
                (0, _) => code,
                (_, 0) => format!("{code}  blocked"),
                (_, shifts) => format!("{code}  {}", counted(shifts, "shift")),
            },
        );
        let is_open = blocked().any(|finding| finding.waived.is_none());
        let text = if is_open { text.color(theme::palette(ui).finding) } else { text };
        let response = ui.add(Button::selectable(shown == Some(Leg::leaving(index)), text));
        let name = plan.leg_name(Leg::leaving(index));
        if form::named(response, &name)
            .on_hover_text(format!("{name} {}", port.name.as_deref().unwrap_or_default()))
            .clicked()
        {
            chosen = Some(Some(Leg::leaving(index)));
        }
    }
    chosen.into_iter().for_each(|leg| app.editor.change_filter(|filter| filter.leg = leg));
    app.button(ui, Command::Voyage, Some("Ports…"));
    app.button(ui, Command::Loaded, Some("Sailing…"));
    if let Some(baseline) = app.background.baseline.clone() {
        ui.separator();
        let text = RichText::new("Changes…").color(theme::palette(ui).guide);
        if ui.button(text).on_hover_text(format!("Since {}", one_line(&baseline.name))).clicked() {
            app.ask(dialogs::Changes::default());
        }
    }
}

fn legend(ui: &mut Ui, app: &mut App) {
    let legend = app.editor.filter().legend().clone();
    let mut by = legend.by;
    ui.weak("Colour by");
    if form::choose(ui, "Colour by", &mut by, ColourBy::ALL.map(|by| (by, by.name().into()))) {
        app.editor.change_filter(|filter| filter.colour_by = Some(by));
    }
    for entry in legend.entries.iter().take(MOST_LEGEND_ENTRIES) {
        let is_dimmed = app.editor.filter().dimmed.contains(&entry.class);
        let (swatch, _) = ui.allocate_exact_size(vec2(12.0, 12.0), Sense::hover());
        let colour = theme::colour(entry.colour).gamma_multiply(if is_dimmed { 0.25 } else { 1.0 });
        ui.painter().rect_filled(swatch.translate(vec2(3.0, 0.0)), 3, colour);
        let text = RichText::new(one_line(&entry.name));
        let response = ui.add(Button::new(if is_dimmed { text.weak().strikethrough() } else { text }).frame(false));
        let response = form::named(response, &format!("Show only {}", entry.name));
        response.context_menu(|ui| {
            let cargo = legend.selector(app.editor.plan(), entry);
            ui.add_enabled_ui(cargo.is_some(), |ui| app.offer_directing(ui, cargo.unwrap_or_default(), Vec::new()));
        });
        if response
            .on_hover_text(
                "Click to show only these. Shift + click adds or hides them. Right-click to say where they go.",
            )
            .clicked()
        {
            let others =
                legend.entries.iter().map(|other| other.class.clone()).filter(|class| *class != entry.class).collect();
            let adds = ui.input(|input| input.modifiers.shift);
            app.editor.change_filter(|filter| match adds {
                true if is_dimmed => drop(filter.dimmed.remove(&entry.class)),
                true => drop(filter.dimmed.insert(entry.class.clone())),
                false if filter.dimmed == others => filter.dimmed.clear(),
                false => filter.dimmed = others,
            });
        }
    }
    if !app.editor.filter().dimmed.is_empty() && ui.button("Show all").clicked() {
        app.editor.change_filter(|filter| filter.dimmed.clear());
    }
}
