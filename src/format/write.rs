//! From the working types to the file's.

use ron::ser::PrettyConfig;
use ron::value::RawValue;
use serde::{Serialize, Serializer, ser::Error};

use super::{Cargo, read::options, v1};
use crate::geometry::{Gaps, Ring};
use crate::model::*;

/// Tells other RON readers that optional values are written bare.
const HEADER: &str = "#![enable(implicit_some)]\n";

pub fn plan_text(plan: &Plan) -> String {
    let stowed = |Stowed { deck, unit: placed }| unit(&placed, &plan.lots, &plan.ship.decks[deck].id);
    let mut stow: Vec<_> = plan.units().map(stowed).collect();
    stow.sort_by_key(|unit| unit.id);
    let file = v1::Plan {
        version: v1::VERSION,
        name: plan.name.clone(),
        revision: plan.revision.clone(),
        ship: ship(&plan.ship),
        ports: plan.ports.iter().map(|port| v1::Port { id: port.id.clone(), name: port.name.clone() }).collect(),
        clearances: clearances(plan.clearances.into()),
        lots: plan.lots.iter().map(lot).collect(),
        next_id: plan.next_id,
        stow,
        waivers: plan.waivers.iter().map(waiver).collect(),
    };
    format!("{HEADER}Plan{}\n", pretty(&file, 2, "\n"))
}

pub fn ship_text(from: &Ship) -> String {
    format!("{HEADER}Ship{}\n", pretty(&v1::Ship { version: Some(v1::VERSION), ..ship(from) }, 4, "\n"))
}

pub fn cargo_text(cargo: &Cargo) -> String {
    let stow = cargo.units.iter().map(|copied| unit(&copied.unit, &cargo.lots, copied.deck.to_string())).collect();
    format!("Cargo{}\n", pretty(&v1::Cargo { lots: cargo.lots.iter().map(lot).collect(), stow }, 2, "\n"))
}

/// What is nested deeper than `depth` stays on one line.
fn pretty(value: &impl Serialize, depth: usize, new_line: &'static str) -> String {
    let config = PrettyConfig::new().depth_limit(depth).new_line(new_line);
    options().to_string_pretty(value, config).expect("the file's types are all plain data")
}

fn raw<S: Serializer>(text: &str, serializer: S) -> Result<S::Ok, S::Error> {
    RawValue::from_ron(text).map_err(S::Error::custom)?.serialize(serializer)
}

pub(super) fn one_line<S: Serializer>(value: &impl Serialize, serializer: S) -> Result<S::Ok, S::Error> {
    raw(&pretty(value, 0, "\n"), serializer)
}

pub(super) fn indented_ship<S: Serializer>(ship: &v1::Ship, serializer: S) -> Result<S::Ok, S::Error> {
    raw(&pretty(ship, 4, "\n").replace('\n', "\n    "), serializer)
}

fn ring(ring: &Ring) -> v1::Ring {
    v1::Ring(ring.points().iter().map(|p| (p.x, p.y)).collect())
}

fn ship(ship: &Ship) -> v1::Ship {
    v1::Ship {
        version: None,
        name: ship.name.clone(),
        decks: ship.decks.iter().map(deck).collect(),
        ramps: ship.ramps.iter().map(ramp).collect(),
        holds: ship.holds.iter().map(|hold| v1::Hold { id: hold.id.clone(), from: hold.from, to: hold.to }).collect(),
        frames: ship.frames.map(|Frames { origin, spacing }| v1::Frames { origin, spacing }),
    }
}

fn deck(deck: &Deck) -> v1::Deck {
    let obstacle = |obstacle: &Obstacle| v1::Obstacle { id: obstacle.id.clone(), outline: ring(&obstacle.outline) };
    let Limits { clear_height, max_load, max_axle_load } = deck.limits;
    v1::Deck {
        id: deck.id.clone(),
        floor: deck.floor,
        clear_height,
        max_load,
        max_axle_load,
        outline: ring(&deck.outline),
        holes: deck.holes.iter().map(ring).collect(),
        obstacles: deck.obstacles.iter().map(obstacle).collect(),
        zones: deck.zones.iter().map(zone).collect(),
        panels: deck.panels.iter().map(panel).collect(),
    }
}

fn zone(zone: &Zone) -> v1::Zone {
    let Limits { clear_height, max_load, max_axle_load } = zone.limits;
    let (id, outline) = (zone.id.clone(), ring(&zone.outline));
    v1::Zone { id, outline, keep_clear: zone.keep_clear, clear_height, max_load, max_axle_load }
}

fn panel(panel: &Panel) -> v1::Panel {
    let position = |PanelPosition { id, lift, stowed }| v1::Position { id, lift, stowed };
    v1::Panel {
        id: panel.id.clone(),
        outline: ring(&panel.outline),
        depth: panel.depth,
        positions: panel.positions.iter().cloned().map(position).collect(),
        setting: panel.position().id.clone(),
    }
}

fn ramp(ramp: &Ramp) -> v1::Ramp {
    let to_deck = |end: &RampEnd| v1::Destination::Deck { id: end.deck.clone(), landing: ring(&end.landing) };
    v1::Ramp {
        id: ramp.id.clone(),
        deck: ramp.from.deck.clone(),
        landing: ring(&ramp.from.landing),
        to: ramp.to.as_ref().map_or(v1::Destination::Quay, to_deck),
        max_weight: ramp.max_weight,
        clear_height: ramp.clear_height,
        width: ramp.width,
    }
}

fn clearances(from: ClearanceOverrides) -> v1::Clearances {
    let gaps = |Gaps { front, rear, left, right }| v1::Gaps { front, rear, left, right };
    v1::Clearances { cargo: from.cargo.map(gaps), structure: from.structure.map(gaps), overhead: from.overhead }
}

fn lot(lot: &Lot) -> v1::Lot {
    v1::Lot {
        id: lot.id.clone(),
        name: lot.name.clone(),
        length: lot.length,
        width: lot.width,
        height: lot.height,
        weight: lot.weight,
        axle_load: lot.axle_load,
        count: lot.count,
        load: lot.load.clone(),
        discharge: lot.discharge.clone(),
        power: lot.power.map(|power| match power {
            Power::Combustion => v1::Power::Combustion,
            Power::Hybrid => v1::Power::Hybrid,
            Power::Electric => v1::Power::Electric,
            Power::Gas => v1::Power::Gas,
            Power::Unpowered => v1::Power::Unpowered,
        }),
        clearances: clearances(lot.clearances),
        footprint: lot.footprint.as_ref().map(ring),
    }
}

fn unit<'a>(unit: &Unit, lots: &'a [Lot], deck: impl Into<std::borrow::Cow<'a, str>>) -> v1::Unit<'a> {
    v1::Unit {
        id: unit.id.0,
        lot: lots[unit.lot].id.as_str().into(),
        deck: deck.into(),
        x: unit.pose.at.x,
        y: unit.pose.at.y,
        heading: unit.pose.heading,
        locked: unit.locked,
    }
}

fn waiver(waiver: &Waiver) -> v1::Waiver {
    let Subject { rule, deck, units, with, lot, port } = waiver.subject.clone();
    let units = units.iter().zip(&waiver.poses);
    v1::Waiver {
        rule: rule.key().into(),
        deck,
        units: units
            .map(|(id, pose)| v1::WaivedUnit { id: id.0, x: pose.at.x, y: pose.at.y, heading: pose.heading })
            .collect(),
        with,
        lot,
        port,
        excess: waiver.excess,
        reason: waiver.reason.clone(),
    }
}
