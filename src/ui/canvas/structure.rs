//! The deck itself, and the places on it that cannot take the unit in hand.

use egui::Color32;

use super::brush::{Brush, Meshes};
use super::{Look, Scene, StowKey};
use crate::check::{DeckView, Forbidden};
use crate::geometry::{Bounds, MAX_COORDINATE, Point, Region, Solid, point};
use crate::model::{Clearances, Direction, HeavyGaps, Lot, LotIndex, PerLot, Plan, Ship};
use crate::summary::{DeckPart, Surface, deck_parts, hold_lines};
use crate::ui::cached::{Cached, Same};
use crate::ui::theme::Palette;

#[derive(Default)]
pub(super) struct Layer {
    patches: Cached<PartsKey, Vec<(DeckPart, Patch)>>,
    meshes: Cached<(PartsKey, Look), Meshes>,
    barred: Cached<BarredKey, Patch>,
}

type PartsKey = (Same<Ship>, Same<Vec<Direction>>);

fn parts_key(plan: &Plan) -> PartsKey {
    (Same(plan.ship.clone()), Same(plan.directions.clone()))
}

type BarredKey = (PartsKey, StowKey, Same<PerLot<Lot>>, LotIndex, Clearances, Option<HeavyGaps>);

/// A region, cut into triangles once.
struct Patch {
    region: Region,
    triangles: Vec<[Point; 3]>,
}

impl Patch {
    fn new(region: Region) -> Self {
        Self { triangles: region.triangles().collect(), region }
    }
}

impl Layer {
    /// As they were last painted, the topmost first.
    pub fn parts(&self, scene: Scene) -> impl Iterator<Item = &DeckPart> {
        let patches = self.patches.peek(&parts_key(scene.editor.at_rest().plan()));
        patches.into_iter().flatten().rev().map(|(part, _)| part)
    }

    pub fn paint(&mut self, scene: Scene) {
        let deck = scene.editor.at_rest().deck(scene.deck);
        let (ship, palette) = (|| parts_key(deck.plan), scene.look.palette);
        let patches = self.patches.get(ship(), || patches(deck));
        scene.paint(self.meshes.get((ship(), scene.look), || {
            // The edge is drawn last, over the panels' lines.
            scene.make(|brush| {
                patches.iter().for_each(|(part, patch)| draw(brush, part.surface, patch, palette));
                draw_stations(brush, deck, palette);
                brush.outline(deck.site().plating.region(), (1.3, palette.edge));
            })
        }));

        if let Some(lot) = scene.editor.lot_in_hand() {
            let key = (
                ship(),
                scene.stow_key(),
                Same(deck.plan.lots.clone()),
                lot,
                deck.plan.clearances,
                deck.plan.heavy_gaps,
            );
            let barred = self.barred.get(key, || {
                Patch::new(deck.site().open().clip(&Forbidden::new(deck, &deck.profiles[lot]).barred_region()))
            });
            scene.sketch(|brush| brush.hatch(&barred.triangles, palette.caution.gamma_multiply(0.3), 0.4));
        }
    }
}

fn patches(deck: DeckView) -> Vec<(DeckPart, Patch)> {
    let parts = deck_parts(deck, Bounds::near(Point::ZERO, MAX_COORDINATE)).into_iter();
    parts.map(|part| (part.clone(), Patch::new(part.region))).collect()
}

fn draw(brush: &mut Brush, part: Surface, patch: &Patch, palette: Palette) {
    let tinted = |colour: Color32, share| Some(palette.plating.lerp_to_gamma(colour, share));
    let (fill, hatch, edge) = match part {
        Surface::Plating => (Some(palette.plating), None, None),
        Surface::Panel => (None, None, Some(palette.faint)),
        Surface::RaisedPanel => (tinted(palette.guide, 0.12), None, Some(palette.faint)),
        Surface::StowedPanel => (Some(palette.sea), Some(palette.faint), Some(palette.faint)),
        Surface::KeepClear => {
            (None, Some(palette.caution.gamma_multiply(0.6)), Some(palette.caution.gamma_multiply(0.6)))
        }
        Surface::KeptFree => {
            (tinted(palette.guide, 0.08), Some(palette.guide.gamma_multiply(0.3)), Some(palette.guide))
        }
        Surface::OtherHeight => (tinted(palette.quiet, 0.07), None, Some(palette.quiet)),
        Surface::Limited => (tinted(palette.caution, 0.1), None, Some(palette.caution.gamma_multiply(0.4))),
        Surface::Landing => (tinted(palette.good, 0.2), None, Some(palette.good)),
        Surface::Mouth => (Some(palette.good), None, None),
        Surface::Obstacle => (Some(palette.structure), None, Some(palette.structure)),
    };
    let (bounds, point_size) = (patch.region.bounds(), 1.0 / brush.camera.zoom);
    if let (Surface::Obstacle, true) = (part, bounds.size().max_element() < 2.0 * point_size) {
        // From far off a pillar is a dot, for which an outline would be most of the deck's mesh.
        brush.strip(bounds.grown(point_size / 2.0), palette.structure);
    } else if bounds.meets(brush.camera.visible()) {
        fill.into_iter().for_each(|colour| brush.fill(&patch.triangles, colour));
        hatch.into_iter().for_each(|colour| brush.hatch(&patch.triangles, colour, 0.0));
        edge.into_iter().for_each(|colour| brush.outline(&patch.region, (1.0, colour)));
    }
}

/// The centreline, and the lines between holds.
fn draw_stations(brush: &mut Brush, deck: DeckView, palette: Palette) {
    let bounds = deck.site().plating.bounds();
    brush.line(point(bounds.min.x, 0.0), point(bounds.max.x, 0.0), (0.6, palette.faint));
    for x in hold_lines(deck) {
        brush.line(point(x, bounds.min.y), point(x, bounds.max.y), (1.0, palette.quiet.gamma_multiply(0.35)));
    }
}
