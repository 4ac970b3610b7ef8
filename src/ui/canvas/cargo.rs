//! The units, and the marks of the selection.

use std::collections::BTreeMap;

use egui::Color32;

use super::brush::{Brush, Meshes, OUTLINE_ZOOM, Sprite};
use super::{Look, Scene, StowKey};
use crate::editor::Gesture;
use crate::geometry::{Bounds, Placed, point};
use crate::model::{LotIndex, Placement, Unit};
use crate::ui::cached::{Cached, Same};
use crate::ui::theme;

/// From here on a unit's exact rectangle is drawn round its picture, which has rounded corners.
const EXACT_ZOOM: f64 = 22.0;

/// Below this a car is a few points long, and a lane of them is drawn as one strip.
const STRIP_ZOOM: f64 = 1.8;

#[derive(Default)]
pub(super) struct Layer {
    at_rest: Cached<(StowKey, Look), Meshes>,
    selection: Cached<(Same<[Placement]>, Look), Meshes>,
}

impl Layer {
    pub fn paint(&mut self, scene: Scene) {
        let editor = scene.editor;
        let (deck, filter, visible) = (editor.at_rest().deck(scene.deck), editor.filter(), scene.look.camera.visible());
        let key = (scene.stow_key(), scene.look);
        scene.paint(self.at_rest.get(key, || {
            scene.make(|brush| {
                let mut strips = BTreeMap::<LotIndex, Vec<Bounds>>::new();
                for (index, unit) in
                    deck.units.iter().enumerate().filter(|&(index, _)| deck.index().bounds(index).meets(visible))
                {
                    let footprint = deck.body(index).footprint();
                    if filter.shows(unit.lot) && brush.camera.zoom < STRIP_ZOOM && footprint.is_upright_rectangle() {
                        let Bounds { min, max } = footprint.bounds();
                        strips
                            .entry(unit.lot)
                            .or_default()
                            .push(Bounds { min: min - point(0.2, 0.0), max: max + point(0.2, 0.0) });
                    } else if filter.shows(unit.lot) {
                        draw_unit(brush, scene, unit, &footprint, 1.0);
                    } else if filter.dims(unit.lot) {
                        brush.unit(
                            &footprint,
                            Sprite::of(&deck.plan.lots[unit.lot]),
                            Color32::GRAY.gamma_multiply(0.22),
                        );
                    }
                }
                for (lot, boxes) in strips {
                    let colour = lot_colour(scene, lot);
                    Bounds::merge_lanes(boxes).into_iter().for_each(|strip| brush.strip(strip, colour));
                }
            })
        }));

        if let Some(carry) = editor.carry() {
            scene.sketch(|brush| {
                for (own, footprint) in
                    in_view(scene, &carry.units).chain(in_view(scene, &carry.left_behind().collect::<Vec<_>>()))
                {
                    draw_unit(brush, scene, &own, &footprint, if carry.is_ghost() { 0.7 } else { 0.9 });
                }
            });
        }
    }

    /// Over the findings, so that a selected offender shows both.
    pub fn paint_selection(&mut self, scene: Scene) {
        let selected = &scene.editor.selection().units;
        match scene.editor.carry() {
            Some(carry) => scene.sketch(|brush| mark_selected(brush, scene, &carry.units)),
            None if matches!(scene.editor.gesture(), Gesture::Stretch(_)) => {}
            None => scene.paint(self.selection.get((Same(selected.clone()), scene.look), || {
                scene.make(|brush| mark_selected(brush, scene, selected))
            })),
        }
    }
}

fn in_view<'a>(scene: Scene<'a>, units: &[Placement]) -> impl Iterator<Item = (Unit, Placed<'a>)> {
    let (visible, here) = (scene.look.camera.visible(), units.iter().filter(move |own| own.deck == scene.deck));
    here.map(move |own| (own.unit, scene.editor.shown().body(&own.unit).footprint()))
        .filter(move |(_, footprint)| footprint.bounds().meets(visible))
}

/// In the colour of text, which no cargo has. From close by it is a rim outside the unit's own edge.
fn mark_selected(brush: &mut Brush, scene: Scene, units: &[Placement]) {
    let (palette, zoom) = (scene.look.palette, brush.camera.zoom);
    for (_, footprint) in in_view(scene, units) {
        if zoom < OUTLINE_ZOOM {
            brush.unit(&footprint, Sprite::Plain, palette.text.gamma_multiply(0.62));
        } else {
            brush.unit(&footprint, Sprite::Plain, palette.text.gamma_multiply(0.22));
            let rim =
                footprint.shape.bounds().grown(2.0 / zoom).corners().map(|corner| footprint.frame.to_deck(corner));
            brush.ring(&rim, (2.0, palette.text));
        }
    }
}

/// Cargo that has sailed is a record, and is drawn paler.
fn lot_colour(scene: Scene, lot: LotIndex) -> Color32 {
    let (legend, inspection) = (scene.editor.filter().legend(), scene.editor.at_rest());
    // A lot that is being placed for the first time is in no legend yet.
    let colour =
        legend.of_lot.get(lot).map_or(Color32::LIGHT_GRAY, |&entry| theme::colour(legend.entries[entry].colour));
    let has_sailed = inspection.plan().has_sailed(inspection.profiles()[lot].legs);
    if has_sailed { colour.lerp_to_gamma(Color32::from_gray(175), 0.62) } else { colour }
}

pub(super) fn draw_unit(brush: &mut Brush, scene: Scene, unit: &Unit, footprint: &Placed, opacity: f32) {
    let (colour, palette) = (lot_colour(scene, unit.lot), scene.look.palette);
    let colour = if unit.locked { colour.lerp_to_gamma(Color32::from_gray(120), 0.4) } else { colour };
    brush.unit(footprint, Sprite::of(&scene.editor.at_rest().plan().lots[unit.lot]), colour.gamma_multiply(opacity));
    if brush.camera.zoom >= EXACT_ZOOM || !footprint.shape.is_rectangle() {
        brush.unit_outline(footprint, (0.8, palette.edge.gamma_multiply(0.7)));
    }
}
