//! The units, and the marks of the selection.

use std::collections::BTreeMap;

use egui::Color32;

use super::brush::{Brush, Meshes, Sprite};
use super::{Look, Scene, StowKey};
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
        let (editor, accent) = (scene.editor, scene.look.palette.accent);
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
                    let colour = theme::colour(filter.legend().entry(lot).colour);
                    Bounds::merge_lanes(boxes).into_iter().for_each(|strip| brush.strip(strip, colour));
                }
            })
        }));

        let on_this_deck = |units: &[Placement], brush: &mut Brush, draw: &dyn Fn(&mut Brush, &Unit, &Placed)| {
            for placement in units.iter().filter(|placement| placement.deck == scene.deck) {
                let footprint = editor.shown().body(&placement.unit).footprint();
                if footprint.bounds().meets(visible) {
                    draw(brush, &placement.unit, &footprint);
                }
            }
        };
        match editor.carry() {
            Some(carry) => scene.sketch(|brush| {
                on_this_deck(&carry.units, brush, &|brush, unit, footprint| {
                    draw_unit(brush, scene, unit, footprint, if carry.is_ghost() { 0.7 } else { 0.9 });
                    brush.highlight(footprint, accent);
                });
            }),
            None => scene.paint(self.selection.get((Same(editor.selection().units.clone()), scene.look), || {
                scene.make(|brush| {
                    on_this_deck(&editor.selection().units, brush, &|brush, _, unit| brush.highlight(unit, accent))
                })
            })),
        }
    }
}

pub(super) fn draw_unit(brush: &mut Brush, scene: Scene, unit: &Unit, footprint: &Placed, opacity: f32) {
    let (legend, palette) = (scene.editor.filter().legend(), scene.look.palette);
    // A lot that is being placed for the first time is in no legend yet.
    let colour =
        legend.of_lot.get(unit.lot).map_or(Color32::LIGHT_GRAY, |&entry| theme::colour(legend.entries[entry].colour));
    let colour = if unit.locked { colour.lerp_to_gamma(Color32::from_gray(120), 0.4) } else { colour };
    brush.unit(footprint, Sprite::of(&scene.editor.at_rest().plan().lots[unit.lot]), colour.gamma_multiply(opacity));
    if brush.camera.zoom >= EXACT_ZOOM || !footprint.shape.is_rectangle() {
        brush.unit_outline(footprint, (0.8, palette.edge.gamma_multiply(0.7)));
    }
}
