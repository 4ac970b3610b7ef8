//! What a picture of a deck is made of. The canvas and the paper draw this one list, each in its own style.

use itertools::Itertools;

use crate::check::DeckView;
use crate::geometry::{Bounds, Region, Ring, Solid};
use crate::model::{Mouth, Panel, Zone};

/// In the order of drawing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Surface {
    Plating,
    Panel,
    RaisedPanel,
    StowedPanel,
    /// Where the panels above give another height than most of the deck has.
    OtherHeight,
    /// A zone with limits of its own.
    Limited,
    KeepClear,
    /// By a direction.
    KeptFree,
    Landing,
    Obstacle,
    /// A bar across a ramp's mouth, with an arrow that points through it.
    Mouth,
}

#[derive(Clone, Debug)]
pub struct DeckPart {
    pub surface: Surface,
    pub region: Region,
    pub name: PartName,
    /// Of the part as it was drawn, before it was cut to the plating.
    pub bounds: Bounds,
}

/// What there is to write on a part.
#[derive(Clone, Debug, PartialEq)]
pub enum PartName {
    None,
    Obstacle(String),
    Height(f64),
    /// With the reason, if one is given.
    KeptFree(Option<String>),
    Zone {
        id: String,
        clear_height: Option<f64>,
    },
    Panel {
        id: String,
        position: String,
        is_in_first_position: bool,
    },
    /// The decks that its ramps lead to. `None` is the quay.
    Landing(Vec<Option<String>>),
}

impl PartName {
    /// "Kept free: Late bookings".
    pub fn kept_free(reason: Option<&str>) -> String {
        reason.map_or("Kept free".into(), |reason| format!("Kept free: {reason}"))
    }

    /// "to quay", or "to 8, 9".
    pub fn destinations(places: &[Option<String>]) -> String {
        format!("to {}", places.iter().map(|place| place.as_deref().unwrap_or("quay")).join(", "))
    }
}

/// The parts of a deck that may show in `window`, bottom layer first.
pub fn deck_parts(deck: DeckView, window: Bounds) -> Vec<DeckPart> {
    let (own, plating) = (deck.own(), &deck.site().plating);
    let whole = plating.region().simplified_beyond(window.grown(1.0));
    let mut parts =
        vec![DeckPart { surface: Surface::Plating, region: whole, name: PartName::None, bounds: plating.bounds() }];
    let mut add = |(surface, name): (Surface, PartName), ring: &Ring| {
        if ring.bounds().meets(window) {
            let region = Region::within(ring.points());
            let region = if surface < Surface::Landing { plating.clip(&region) } else { region };
            parts.push(DeckPart { surface, region, name, bounds: ring.bounds() });
        }
    };
    for panel in &own.panels {
        add(of_panel(panel), &panel.outline);
    }
    for zone in &own.zones {
        add(of_zone(zone), &zone.outline);
    }
    // Ramps that share a landing make one part.
    for (landing, ramps) in &deck.plan.ship.landings(&own.id).chunk_by(|&(_, landing, _)| landing) {
        let places = ramps.map(|(_, _, to)| to.map(String::from)).collect();
        add((Surface::Landing, PartName::Landing(places)), landing);
    }
    for obstacle in &own.obstacles {
        add((Surface::Obstacle, PartName::Obstacle(obstacle.id.clone())), &obstacle.outline);
    }
    let ship = &deck.plan.ship;
    let ends = ship.ramps.iter().flat_map(|ramp| ramp.ends().map(move |end| (ramp, end)));
    for mouth in ends.filter(|(_, end)| end.deck == own.id).filter_map(|(ramp, end)| ship.mouth(ramp, end)).dedup() {
        let region = mouth_mark(mouth);
        parts.push(DeckPart { surface: Surface::Mouth, bounds: region.bounds(), region, name: PartName::None });
    }
    for direction in deck.plan.directions.iter() {
        for place in direction.kept_free().iter().filter(|place| place.deck == own.id) {
            let region = plating.clip(&place.region(ship, plating.bounds().grown(1.0)));
            let name = PartName::KeptFree(direction.reason.clone());
            parts.push(DeckPart { surface: Surface::KeptFree, bounds: region.bounds(), region, name });
        }
    }
    parts.extend(other_heights(deck));
    parts.retain(|part| !part.bounds.is_empty());
    parts.sort_by_key(|part| part.surface);
    parts
}

fn other_heights(deck: DeckView) -> Vec<DeckPart> {
    let (site, ship) = (deck.site(), &deck.plan.ship);
    let above = ship.decks.iter().filter(|upper| upper.floor > deck.own().floor && !upper.panels.is_empty());
    let Some(next) = above.min_by(|a, b| a.floor.unwrap_or_default().total_cmp(&b.floor.unwrap_or_default())) else {
        return Vec::new();
    };
    let height = |panel: &Panel| Some((site.clear_height_at(panel.outline.bounds().centre())? * 1000.0).round() as i64);
    let by_height = next.panels.iter().filter_map(|panel| Some((height(panel)?, panel))).into_group_map();
    let most_first = by_height.into_iter().sorted_by_key(|(height, panels)| (std::cmp::Reverse(panels.len()), *height));
    let mut parts = Vec::new();
    for (millimetres, panels) in most_first.skip(1) {
        let under = Region::union(panels.iter().map(|panel| Region::rectangle(panel.outline.bounds().grown(0.05))));
        for region in under.intersection(site.usable()).without_holes_under(30.0).pieces() {
            let name = PartName::Height(millimetres as f64 / 1000.0);
            parts.push(DeckPart { surface: Surface::OtherHeight, bounds: region.bounds(), region, name });
        }
    }
    parts
}

/// The x of each line between two holds that crosses a deck.
pub fn hold_lines(deck: DeckView) -> Vec<f64> {
    let extent = deck.site().plating.bounds();
    let ends = deck.plan.ship.holds.iter().flat_map(|hold| [hold.from, hold.to]);
    ends.filter(|&x| extent.min.x < x && x < extent.max.x).dedup().collect()
}

fn mouth_mark(mouth: Mouth) -> Region {
    let (half, wing) = (mouth.width() / 2.0, (mouth.width() / 4.0).min(1.1));
    let corners =
        [(-0.35, -half), (0.1, -half), (0.1, -wing), (0.1 + 1.3 * wing, 0.0), (0.1, wing), (0.1, half), (-0.35, half)];
    Region::within(&corners.map(|corner| mouth.frame().to_deck(corner.into())))
}

fn of_panel(panel: &Panel) -> (Surface, PartName) {
    let surface = match panel.position() {
        position if position.stowed => Surface::StowedPanel,
        position if position.lift > 0.0 => Surface::RaisedPanel,
        _ => Surface::Panel,
    };
    (
        surface,
        PartName::Panel {
            id: panel.id.clone(),
            position: panel.position().id.clone(),
            is_in_first_position: panel.setting == 0,
        },
    )
}

fn of_zone(zone: &Zone) -> (Surface, PartName) {
    let surface = if zone.keep_clear { Surface::KeepClear } else { Surface::Limited };
    (surface, PartName::Zone { id: zone.id.clone(), clear_height: zone.limits.clear_height })
}
