use egui::Ui;

use super::small::gap_fields;
use super::{Dialog, Next, Refusal, buttons, list_height};
use crate::editor::Tool;
use crate::format::samples::CATALOGUE;
use crate::geometry::Ring;
use crate::model::{ClearanceOverrides, Lot, LotIndex, Plan, Power, Quantity, unused_id};
use crate::ui::App;
use crate::ui::form::{Form, parse_points, points_text};
use crate::wording::{metres, rounded};

pub(in crate::ui) struct EditLot {
    /// `None` for a new lot.
    index: Option<LotIndex>,
    lot: Lot,
    has_own_gaps: bool,
    draws_footprint: bool,
    refusal: Refusal,
}

impl EditLot {
    pub fn like(lot: Lot) -> Self {
        Self {
            index: None,
            draws_footprint: false,
            has_own_gaps: lot.clearances != ClearanceOverrides::default(),
            lot,
            refusal: Refusal::default(),
        }
    }

    pub fn new_lot(plan: &Plan) -> Self {
        let id = unused_id("L", plan.lots.iter().map(|lot| &lot.id));
        Self::like(Lot { id, length: 4.5, width: 1.8, ..Lot::default() })
    }

    pub fn existing(plan: &Plan, index: LotIndex) -> Self {
        Self { index: Some(index), ..Self::like(plan.lots[index].clone()) }
    }

    fn fields(&mut self, form: &mut Form, plan: &Plan) {
        let lot = &mut self.lot;
        let classes = CATALOGUE.iter().map(|class| (Some(class), class.title().to_owned()));
        let mut class = None;
        form.choice("Take figures from", &mut class, [(None, "A class…".to_owned())].into_iter().chain(classes));
        if let Some(class) = class {
            let Lot { name, length, width, height, weight, axle_load, power, turning_radius, vcg, footprint, .. } =
                class.clone();
            *lot = Lot {
                name,
                length,
                width,
                height,
                weight,
                axle_load,
                power,
                turning_radius,
                vcg,
                footprint,
                ..std::mem::take(lot)
            };
        }
        form.text("Booking or id", &mut lot.id);
        form.optional_text("Name", &mut lot.name);
        form.count("Booked", &mut lot.count, "units; empty for any number");
        form.count("Loaded", &mut lot.loaded, "units; empty until it is known");
        form.number("Length", &mut lot.length, Quantity::VEHICLE_SIZE);
        form.number("Width", &mut lot.width, Quantity::VEHICLE_SIZE);
        form.optional("Height", &mut lot.height, Quantity::VEHICLE_SIZE);
        form.optional("Weight", &mut lot.weight, Quantity::WEIGHT);
        form.optional("Axle load", &mut lot.axle_load, Quantity::AXLE_LOAD);
        let ports = |none: &str| {
            [(None, none.to_owned())]
                .into_iter()
                .chain(plan.ports.iter().map(|port| (Some(port.id.clone()), port.id.clone())))
        };
        form.choice("Load port", &mut lot.load, ports("Already aboard"));
        form.choice("Discharge port", &mut lot.discharge, ports("Stays aboard"));
        let powers = Power::ALL.map(|power| (Some(power), power.name().to_owned()));
        form.choice("Power", &mut lot.power, [(None, "Not given".to_owned())].into_iter().chain(powers));
        form.optional_text("Shipper", &mut lot.shipper);
        form.optional_text("Kind", &mut lot.kind);
        form.row("Dangerous goods", |form| {
            for (name, value) in [("IMDG class", &mut lot.imdg), ("UN number", &mut lot.un)] {
                form.ui.weak(name);
                let typed =
                    form.field(name, value.clone().unwrap_or_default(), 60.0, |text| Ok(text.trim().to_owned()));
                typed.into_iter().for_each(|text| *value = Some(text).filter(|text| !text.is_empty()));
            }
        });
        form.optional_text("Remarks", &mut lot.remarks);
        form.row("Centre of gravity", |form| {
            form.bare_number("Centre of gravity", &mut lot.vcg, Quantity::CLEAR_SIZE, true);
            form.ui.weak("m above its deck; empty for 40% of its height");
        });
        form.row("Turning radius", |form| {
            form.bare_number("Turning radius", &mut lot.turning_radius, Quantity::TURNING_RADIUS, true);
            let usual = Lot { turning_radius: None, ..lot.clone() }.radius();
            form.ui.weak(format!("m at the rear axle; 0 for tracks; empty for {}", metres(rounded(usual, 2))));
        });
        form.row("Footprint", |form| {
            let read = |text: &str| {
                let points = parse_points(text)?;
                (!points.is_empty()).then(|| Ring::new(points).map_err(|fault| format!("the ring {fault}"))).transpose()
            };
            let shown = lot.footprint.as_ref().map(|ring| points_text(ring.points(), "; ")).unwrap_or_default();
            form.field("Footprint", shown, 300.0, read).into_iter().for_each(|footprint| lot.footprint = footprint);
            self.draws_footprint = form
                .ui
                .button("Draw it…")
                .on_hover_text("Corners as x y; x y; from the centre. Empty for a rectangle.")
                .clicked();
        });

        form.row("Gaps", |form| form.ui.checkbox(&mut self.has_own_gaps, "This lot has its own"));
        let (before, mut used) = (plan.clearances_of(lot), plan.clearances_of(lot));
        if self.has_own_gaps {
            gap_fields(form, &mut used);
            // A part that is left alone goes on following the plan's.
            let own = &mut lot.clearances;
            own.cargo = own.cargo.map(|_| used.cargo).or((used.cargo != before.cargo).then_some(used.cargo));
            own.structure = own
                .structure
                .map(|_| used.structure)
                .or((used.structure != before.structure).then_some(used.structure));
            own.overhead =
                own.overhead.map(|_| used.overhead).or((used.overhead != before.overhead).then_some(used.overhead));
        } else {
            lot.clearances = ClearanceOverrides::default();
        }
    }

    fn apply(&mut self, app: &mut App) -> Next {
        let (index, lot) = (self.index, self.lot.clone());
        let result = app.editor.edit(if index.is_some() { "Edit the lot" } else { "Add a lot" }, |plan| {
            match index {
                Some(index) => plan.set_lot(index, lot),
                None => drop(plan.add_lot(lot)),
            }
            Ok(())
        });
        if result.is_ok() && (index.is_none() || app.editor.tool().lot().is_some()) {
            app.show_own_lots();
            app.pick_lot(self.lot.clone());
        }
        self.refusal.of(result)
    }
}

impl Dialog for EditLot {
    fn title(&self) -> String {
        if self.index.is_some() { "Edit the lot" } else { "New lot" }.into()
    }

    fn width(&self) -> f32 {
        600.0
    }

    fn show(&mut self, ui: &mut Ui, app: &mut App) -> Next {
        let area = egui::ScrollArea::vertical().max_height(list_height(ui, 40.0)).auto_shrink([false, true]);
        let is_valid = area.show(ui, |ui| Form::grid(ui, "lot", |form| self.fields(form, app.editor.plan()))).inner;
        self.refusal.show(ui);
        if self.draws_footprint && is_valid && self.apply(app) == Next::Close {
            app.start_drawing_footprint(&self.lot);
            return Next::Close;
        }
        if let Some(index) = self.index.filter(|_| ui.button("Delete the lot").clicked()) {
            app.editor.set_tool(Tool::Select);
            return self.refusal.of(app.editor.edit("Delete the lot", |plan| plan.remove_lot(index)));
        }
        buttons(ui, if self.index.is_some() { "Apply" } else { "Add" }, is_valid, || self.apply(app))
    }
}
