//! The deck itself, and the places on it that cannot take the unit in hand.

use egui::Color32;

use super::brush::{Brush, Meshes};
use super::{Look, Scene};
use crate::check::DeckView;
use crate::geometry::{Point, Region, Ring, Solid, point};
use crate::model::{Lot, Ship};
use crate::ui::cached::{Cached, Same};
use crate::ui::theme::Palette;

#[derive(Default)]
pub(super) struct Layer {
    patches: Cached<Same<Ship>, Vec<(Part, Patch)>>,
    meshes: Cached<(Same<Ship>, Look), Meshes>,
    barred: Cached<BarredKey, Patch>,
}

type BarredKey = (Same<Ship>, Same<Vec<Lot>>, usize, crate::model::Clearances);

#[derive(Clone, Copy)]
enum Part {
    Plating,
    Panel,
    RaisedPanel,
    StowedPanel,
    KeepClear,
    Limited,
    Landing,
    Obstacle,
}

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
    pub fn paint(&mut self, scene: Scene) {
        let deck = scene.editor.at_rest().deck(scene.deck);
        let (ship, palette) = (|| Same(deck.plan.ship.clone()), scene.look.palette);
        let patches = self.patches.get(ship(), || patches(deck));
        scene.paint(self.meshes.get((ship(), scene.look), || {
            // The edge is drawn last, over the panels' lines.
            scene.make(|brush| {
                patches.iter().for_each(|(part, patch)| draw(brush, *part, patch, palette));
                draw_stations(brush, deck, palette);
                brush.outline(deck.site().plating.region(), (1.3, palette.edge));
            })
        }));

        if let Some(lot) = scene.editor.lot_in_hand() {
            let key = (ship(), Same(deck.plan.lots.clone()), lot, deck.plan.clearances);
            let barred =
                self.barred.get(key, || Patch::new(deck.site().open().clip(&deck.site().barred(&deck.vehicles[lot]))));
            scene.sketch(|brush| brush.hatch(&barred.triangles, palette.caution.gamma_multiply(0.3), 0.4));
        }
    }
}

fn patches(deck: DeckView) -> Vec<(Part, Patch)> {
    let (own, plating) = (&deck.plan.ship.decks[deck.deck], &deck.site().plating);
    let whole = |ring: &Ring| Region::within(ring.points());
    let panels = own.panels.iter().map(|panel| match panel.position() {
        position if position.stowed => (Part::StowedPanel, &panel.outline),
        position if position.lift > 0.0 => (Part::RaisedPanel, &panel.outline),
        _ => (Part::Panel, &panel.outline),
    });
    let zones =
        own.zones.iter().map(|zone| (if zone.keep_clear { Part::KeepClear } else { Part::Limited }, &zone.outline));
    let on_plating = panels.chain(zones).map(|(part, ring)| (part, plating.clip(&whole(ring))));
    let landings = deck.plan.ship.landings(&own.id).map(|(_, landing, _)| (Part::Landing, whole(landing)));
    let obstacles = own.obstacles.iter().map(|obstacle| (Part::Obstacle, whole(&obstacle.outline)));
    let all =
        [(Part::Plating, plating.region().clone())].into_iter().chain(on_plating).chain(landings).chain(obstacles);
    all.map(|(part, region)| (part, Patch::new(region))).collect()
}

fn draw(brush: &mut Brush, part: Part, patch: &Patch, palette: Palette) {
    let tinted = |colour: Color32, share| Some(palette.plating.lerp_to_gamma(colour, share));
    let (fill, hatch, edge) = match part {
        Part::Plating => (Some(palette.plating), None, None),
        Part::Panel => (None, None, Some(palette.faint)),
        Part::RaisedPanel => (tinted(palette.guide, 0.12), None, Some(palette.faint)),
        Part::StowedPanel => (Some(palette.sea), Some(palette.faint), Some(palette.faint)),
        Part::KeepClear => (None, Some(palette.caution.gamma_multiply(0.6)), Some(palette.caution.gamma_multiply(0.6))),
        Part::Limited => (tinted(palette.caution, 0.1), None, Some(palette.caution.gamma_multiply(0.4))),
        Part::Landing => (tinted(palette.good, 0.2), None, Some(palette.good)),
        Part::Obstacle => (Some(palette.structure), None, Some(palette.structure)),
    };
    let (bounds, point_size) = (patch.region.bounds(), 1.0 / brush.camera.zoom);
    if let (Part::Obstacle, true) = (part, bounds.size().max_element() < 2.0 * point_size) {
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
    let ends = deck.plan.ship.holds.iter().flat_map(|hold| [hold.from, hold.to]);
    for x in ends.filter(|&x| bounds.min.x < x && x < bounds.max.x) {
        brush.line(point(x, bounds.min.y), point(x, bounds.max.y), (1.0, palette.quiet.gamma_multiply(0.35)));
    }
}
