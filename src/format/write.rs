//! From the working types to the file's.

use super::read::Cargo;
use super::schema::{self, Version};
use super::style::pretty;
use crate::geometry::{Gaps, Ring};
use crate::model::*;

/// Tells other RON readers that optional values are written bare.
const HEADER: &str = "#![enable(implicit_some)]\n";

pub fn plan_text(plan: &Plan) -> String {
    let placement = |Placement { deck, unit: placed }| unit(&placed, &plan.lots, &plan.ship.decks[deck].id);
    let mut stow: Vec<_> = plan.units().map(placement).collect();
    stow.sort_by_key(|unit| unit.id);
    let heavy = plan.heavy_gaps.map(|heavy| schema::Heavy { over: heavy.over, cargo: gaps(heavy.cargo) });
    let file = schema::Plan {
        version: Version::CURRENT,
        name: plan.name.clone(),
        revision: plan.revision.clone(),
        sailed: plan.sailed.map(|port| plan.ports[port].id.clone()),
        ship: ship(&plan.ship),
        ports: plan.ports.iter().map(port).collect(),
        clearances: schema::Clearances { heavy, ..clearances(plan.clearances.into()) },
        lots: plan.lots.iter().map(lot).collect(),
        directions: plan.directions.iter().map(direction).collect(),
        next_id: plan.next_id,
        stow,
        waivers: plan.waivers.iter().map(waiver).collect(),
    };
    format!("{HEADER}Plan{}\n", pretty(&file, 2, "\n"))
}

pub fn ship_text(from: &Ship) -> String {
    format!("{HEADER}Ship{}\n", pretty(&schema::Ship { version: Some(Version::CURRENT), ..ship(from) }, 4, "\n"))
}

pub fn cargo_text(cargo: &Cargo) -> String {
    let stow = cargo.units.iter().map(|copied| unit(&copied.unit, &cargo.lots, copied.level.to_string())).collect();
    format!(
        "Cargo{}\n",
        pretty(
            &schema::Cargo { version: Some(Version::CURRENT), lots: cargo.lots.iter().map(lot).collect(), stow },
            2,
            "\n"
        )
    )
}

fn ring(ring: &Ring) -> schema::Ring {
    schema::Ring(ring.points().iter().map(|p| (p.x, p.y)).collect())
}

fn ship(ship: &Ship) -> schema::Ship {
    schema::Ship {
        version: None,
        name: ship.name.clone(),
        decks: ship.decks.iter().map(deck).collect(),
        ramps: ship.ramps.iter().map(ramp).collect(),
        holds: ship
            .holds
            .iter()
            .map(|hold| schema::Hold { id: hold.id.clone(), from: hold.from, to: hold.to })
            .collect(),
        frames: ship.frames.map(|Frames { origin, spacing }| schema::Frames { origin, spacing }),
        stability: ship.stability.as_ref().map(stability),
    }
}

fn deck(deck: &Deck) -> schema::Deck {
    let obstacle = |obstacle: &Obstacle| schema::Obstacle { id: obstacle.id.clone(), outline: ring(&obstacle.outline) };
    let Limits { clear_height, max_load, max_axle_load } = deck.limits;
    schema::Deck {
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

fn zone(zone: &Zone) -> schema::Zone {
    let Limits { clear_height, max_load, max_axle_load } = zone.limits;
    let (id, outline) = (zone.id.clone(), ring(&zone.outline));
    schema::Zone { id, outline, keep_clear: zone.keep_clear, clear_height, max_load, max_axle_load }
}

fn panel(panel: &Panel) -> schema::Panel {
    let position = |PanelPosition { id, lift, stowed }| schema::Position { id, lift, stowed };
    schema::Panel {
        id: panel.id.clone(),
        outline: ring(&panel.outline),
        depth: panel.depth,
        positions: panel.positions.iter().cloned().map(position).collect(),
        setting: panel.position().id.clone(),
    }
}

fn ramp(ramp: &Ramp) -> schema::Ramp {
    let mouth = |end: &RampEnd| end.mouth.map(|line| vec![line.from.into(), line.to.into()]);
    let to_deck = |end: &RampEnd| schema::Destination::Deck {
        id: end.deck.clone(),
        landing: ring(&end.landing),
        mouth: mouth(end),
    };
    schema::Ramp {
        id: ramp.id.clone(),
        deck: ramp.from.deck.clone(),
        landing: ring(&ramp.from.landing),
        mouth: mouth(&ramp.from),
        to: ramp.to.as_ref().map_or(schema::Destination::Quay, to_deck),
        max_weight: ramp.max_weight,
        clear_height: ramp.clear_height,
        width: ramp.width,
    }
}

fn gaps(Gaps { front, rear, left, right }: Gaps) -> schema::Gaps {
    schema::Gaps { front, rear, left, right }
}

fn clearances(from: ClearanceOverrides) -> schema::Clearances {
    schema::Clearances {
        cargo: from.cargo.map(gaps),
        structure: from.structure.map(gaps),
        overhead: from.overhead,
        heavy: None,
    }
}

fn lot(lot: &Lot) -> schema::Lot {
    schema::Lot {
        id: lot.id.clone(),
        name: lot.name.clone(),
        length: lot.length,
        width: lot.width,
        height: lot.height,
        weight: lot.weight,
        axle_load: lot.axle_load,
        count: lot.count,
        loaded: lot.loaded,
        load: lot.load.clone(),
        discharge: lot.discharge.clone(),
        power: lot.power.map(power),
        turning_radius: lot.turning_radius,
        vcg: lot.vcg,
        shipper: lot.shipper.clone(),
        kind: lot.kind.clone(),
        imdg: lot.imdg.clone(),
        un: lot.un.clone(),
        remarks: lot.remarks.clone(),
        clearances: clearances(lot.clearances),
        footprint: lot.footprint.as_ref().map(ring),
    }
}

fn unit<'a>(unit: &Unit, lots: &'a PerLot<Lot>, deck: impl Into<std::borrow::Cow<'a, str>>) -> schema::Unit<'a> {
    schema::Unit {
        id: unit.id.0,
        lot: lots[unit.lot].id.as_str().into(),
        deck: deck.into(),
        x: unit.pose.at.x,
        y: unit.pose.at.y,
        heading: unit.pose.heading,
        locked: unit.locked,
    }
}

fn waiver(waiver: &Waiver) -> schema::Waiver {
    let Subject { rule, deck, units, with, lot, port } = waiver.subject.clone();
    let units = units.iter().zip(&waiver.poses);
    schema::Waiver {
        rule: rule.into(),
        deck,
        units: units
            .map(|(id, pose)| schema::WaivedUnit { id: id.0, x: pose.at.x, y: pose.at.y, heading: pose.heading })
            .collect(),
        with,
        lot,
        port,
        excess: waiver.excess,
        blockers: waiver.blockers.as_ref().map(|ids| ids.iter().map(|id| id.0).collect()),
        no_way: waiver.no_way,
        reason: waiver.reason.clone(),
    }
}

fn power(power: Power) -> schema::Power {
    match power {
        Power::Combustion => schema::Power::Combustion,
        Power::Hybrid => schema::Power::Hybrid,
        Power::Electric => schema::Power::Electric,
        Power::Gas => schema::Power::Gas,
        Power::Unpowered => schema::Power::Unpowered,
    }
}

fn mass(Mass { weight, x, y, z }: Mass) -> schema::Mass {
    schema::Mass { weight, x, y, z }
}

fn port(port: &Port) -> schema::Port {
    schema::Port {
        id: port.id.clone(),
        name: port.name.clone(),
        stores: port.stores.map(mass),
        free_surface: port.free_surface,
    }
}

fn stability(from: &Stability) -> schema::Stability {
    let row = |&Hydrostatic { displacement, draught, km, least_gm, lcb, mct }| schema::Hydrostatic {
        displacement,
        draught,
        km,
        least_gm,
        lcb,
        mct,
    };
    schema::Stability {
        lightship: mass(from.lightship),
        hydrostatics: from.hydrostatics.iter().map(row).collect(),
        tanks: from.tanks.iter().cloned().map(|Tank { id, capacity, z }| schema::Tank { id, capacity, z }).collect(),
    }
}

fn selector(from: &Selector) -> schema::Selector {
    let list = |facet| from.values(facet).cloned().collect();
    schema::Selector {
        lot: list(Facet::Lot),
        load: list(Facet::Load),
        discharge: list(Facet::Discharge),
        power: Power::ALL.into_iter().filter(|own| from.lists(Facet::Power, own.name())).map(power).collect(),
        shipper: list(Facet::Shipper),
        kind: list(Facet::Kind),
        imdg: list(Facet::Imdg),
    }
}

fn direction(from: &Direction) -> schema::Direction {
    let place = |own: &Place| schema::Place {
        deck: own.deck.clone(),
        hold: own.hold.clone(),
        outline: own.outline.as_ref().map(ring),
    };
    schema::Direction {
        cargo: selector(&from.cargo),
        only: from.only.iter().map(place).collect(),
        never: from.never.iter().map(place).collect(),
        apart_from: from.apart.as_ref().map(|apart| selector(&apart.from)),
        by: from.apart.as_ref().map(|apart| apart.by),
        reason: from.reason.clone(),
    }
}
