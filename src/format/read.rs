//! From the file's types to the working ones.

use std::fmt::Display;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::style::options;
use super::{migrate, schema};
use crate::check::Rule;
use crate::geometry::{Gaps, Pose, Ring, Segment, point};
use crate::model::*;

#[derive(Debug, thiserror::Error)]
pub enum ParseError {
    #[error("line {}, column {}: {}", .0.span.start.line, .0.span.start.col, .0.code)]
    Syntax(#[from] Box<ron::error::SpannedError>),
    #[error("line {line}: the text is in neither the UTF-8 nor the UTF-16 encoding; save the file as UTF-8")]
    Encoding { line: usize },
    #[error("the file is empty")]
    Empty,
    #[error("ship, version: a ship file needs `version: 2`")]
    NoVersion,
    #[error(transparent)]
    Invalid(#[from] Fault),
}

/// What a RON file holds.
#[derive(Clone, Debug, PartialEq)]
pub enum Document {
    Plan(Plan),
    Ship(Ship),
}

impl Document {
    pub fn into_ship(self) -> Ship {
        match self {
            Self::Plan(plan) => Arc::unwrap_or_clone(plan.ship),
            Self::Ship(ship) => ship,
        }
    }
}

/// Lots, and units of them that are on no ship.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cargo {
    pub lots: PerLot<Lot>,
    pub units: Vec<Copied>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Copied {
    /// Its deck, counted down from the highest that any of the units is on.
    pub level: usize,
    pub unit: Unit,
}

pub fn parse(text: &str) -> Result<Document, ParseError> {
    if text.trim().is_empty() {
        return Err(ParseError::Empty);
    }
    match options().from_str::<schema::Plan>(text) {
        Ok(file) => Ok(Document::Plan(migrate::name_blockers(plan(file)?))),
        Err(error) => match &error.code {
            ron::Error::ExpectedDifferentStructName { expected: "Plan", found } if found == "Ship" => {
                let file: schema::Ship = options().from_str(text).map_err(Box::new)?;
                file.version.ok_or(ParseError::NoVersion)?;
                let ship = ship(file)?;
                ship.validate()?;
                Ok(Document::Ship(ship))
            }
            _ => Err(Box::new(error).into()),
        },
    }
}

/// Whether some text is meant as copied cargo, sound or not.
pub fn is_cargo(text: &str) -> bool {
    text.starts_with("Cargo(")
}

pub fn parse_cargo(text: &str) -> Result<Cargo, ParseError> {
    let file: schema::Cargo = options().from_str(text).map_err(Box::new)?;
    let lots: PerLot<_> = all(file.lots, lot)?.into();
    let without_ports = |lot: &Lot| Lot { load: None, discharge: None, ..lot.clone() };
    let no_voyage = Plan::new(Ship::default());
    lots.iter().try_for_each(|lot| no_voyage.validate_lot(&without_ports(lot)))?;
    let lot_ids = Ids::new(Named::Lot, lots.iter().map(|lot| &lot.id));
    let units = all(file.stow, |file| {
        let unknown = |_| Cause::Unknown { kind: Named::Deck, id: file.deck.to_string() }.at("unit");
        Ok(Copied { level: file.deck.parse().map_err(unknown)?, unit: unit(&file, &lot_ids)? })
    })?;
    units.iter().try_for_each(|copied| copied.unit.validate())?;
    Ok(Cargo { lots, units })
}

fn all<F, T>(items: Vec<F>, convert: impl FnMut(F) -> Result<T, Fault>) -> Result<Vec<T>, Fault> {
    items.into_iter().map(convert).collect()
}

/// Finds a list's items by id.
struct Ids<'a>(Named, FxHashMap<&'a str, usize>);

impl<'a> Ids<'a> {
    fn new(kind: Named, ids: impl Iterator<Item = &'a String>) -> Self {
        Self(kind, ids.map(String::as_str).zip(0..).collect())
    }

    fn find(&self, id: &str, place: impl Display) -> Result<usize, Fault> {
        let unknown = || Cause::Unknown { kind: self.0, id: id.into() }.at(format_args!("{place}, {}", self.0));
        self.1.get(id).copied().ok_or_else(unknown)
    }
}

fn plan(mut file: schema::Plan) -> Result<Plan, Fault> {
    let mut plan = Plan::new(ship(file.ship)?);
    plan.name = file.name;
    plan.revision = file.revision;
    plan.ports = Arc::new(file.ports.into_iter().map(port).collect());
    plan.heavy_gaps =
        file.clearances.heavy.take().map(|heavy| HeavyGaps { over: heavy.over, cargo: gaps(heavy.cargo) });
    plan.clearances = clearances(file.clearances).over(Clearances::default());
    plan.lots = Arc::new(all(file.lots, lot)?.into());
    plan.directions = Arc::new(file.directions.into_iter().zip(1..).map(direction).collect::<Result<_, _>>()?);
    plan.validate()?;
    let without_units = plan.clone();

    let lots = Ids::new(Named::Lot, without_units.lots.iter().map(|lot| &lot.id));
    let decks = Ids::new(Named::Deck, without_units.ship.decks.iter().map(|deck| &deck.id));
    let ports = Ids::new(Named::Port, without_units.ports.iter().map(|port| &port.id));
    plan.sailed = file.sailed.map(|id| ports.find(&id, "sailed")).transpose()?.map(PortIndex);
    let mut ids = UnitSet::with_capacity_and_hasher(file.stow.len(), Default::default());
    let mut stow = vec![Vec::new(); plan.stow.len()];
    for file in &file.stow {
        let place = format_args!("unit {}", file.id);
        if !ids.insert(UnitId(file.id)) {
            return Err(Cause::DuplicateId.at(place));
        }
        stow[decks.find(&file.deck, place)?].push(unit(file, &lots)?);
        plan.next_id = plan.next_id.max(file.id.saturating_add(1));
    }
    stow.iter_mut().for_each(|units| units.sort_by_key(|unit| unit.id));
    plan.stow = stow.into_iter().map(Arc::new).collect();
    if file.next_id > UnitId::MAX.0 + 1 {
        return Err(Cause::IdTooLarge.at("next_id"));
    }
    plan.next_id = plan.next_id.max(file.next_id);

    let waivers = file.waivers.into_iter().zip(1..).map(|(file, number)| {
        let place = format_args!("waiver number {number}");
        for (list, id) in [(&decks, &file.deck), (&lots, &file.lot), (&ports, &file.port)] {
            id.as_ref().map(|id| list.find(id, place)).transpose()?;
        }
        match file.units.iter().find(|unit| !ids.contains(&UnitId(unit.id))) {
            Some(unit) => Err(Cause::Unknown { kind: Named::Unit, id: unit.id.to_string() }.at(place)),
            None => waiver(file, place),
        }
    });
    plan.waivers = Arc::new(waivers.collect::<Result<_, _>>()?);
    plan.validate_since(&without_units)?;
    Ok(plan)
}

fn unit(file: &schema::Unit, lots: &Ids) -> Result<Unit, Fault> {
    let lot = LotIndex(lots.find(&file.lot, format_args!("unit {}", file.id))?);
    Ok(Unit { id: UnitId(file.id), lot, pose: Pose::new(file.x, file.y, file.heading), locked: file.locked })
}

fn waiver(mut file: schema::Waiver, place: impl Display) -> Result<Waiver, Fault> {
    let rule = Rule::all().find(|rule| rule.key() == file.rule);
    let rule = rule.ok_or_else(|| Cause::Unknown { kind: Named::Rule, id: file.rule }.at(&place))?;
    file.units.sort_by_key(|unit| unit.id);
    let (units, poses): (_, Vec<_>) =
        file.units.iter().map(|unit| (UnitId(unit.id), Pose::new(unit.x, unit.y, unit.heading))).unzip();
    let mut figures = poses.iter().flat_map(|pose| [pose.at.x, pose.at.y, pose.heading]);
    if let Some(figure) = figures.find(|figure| !figure.is_finite()) {
        return Err(Cause::NotFinite(figure).at(place));
    }
    let subject = Subject { rule: rule.key(), deck: file.deck, units, with: file.with, lot: file.lot, port: file.port };
    let blockers = file.blockers.map(|ids| ids.into_iter().map(UnitId).sorted().collect());
    Ok(Waiver { subject, poses, excess: file.excess, blockers, no_way: file.no_way, reason: file.reason })
}

fn ring(points: schema::Ring, place: impl Display) -> Result<Ring, Fault> {
    Ring::new(points.0.into_iter().map(|(x, y)| point(x, y)).collect()).map_err(|fault| Cause::Ring(fault).at(place))
}

fn ship(file: schema::Ship) -> Result<Ship, Fault> {
    Ok(Ship {
        name: file.name,
        decks: all(file.decks, deck)?.into(),
        ramps: all(file.ramps, ramp)?,
        holds: file.holds.into_iter().map(|hold| Hold { id: hold.id, from: hold.from, to: hold.to }).collect(),
        frames: file.frames.map(|frames| Frames { origin: frames.origin, spacing: frames.spacing }),
        stability: file.stability.map(stability),
    })
}

fn deck(file: schema::Deck) -> Result<Deck, Fault> {
    let place = format_args!("deck {}", file.id);
    let holes = file.holes.into_iter().zip(1..).map(|(hole, n)| ring(hole, format_args!("{place}, holes, number {n}")));
    Ok(Deck {
        floor: file.floor,
        limits: Limits { clear_height: file.clear_height, max_load: file.max_load, max_axle_load: file.max_axle_load },
        outline: ring(file.outline, format_args!("{place}, outline"))?,
        holes: holes.collect::<Result<_, _>>()?,
        obstacles: all(file.obstacles, |schema::Obstacle { id, outline }| {
            Ok(Obstacle { outline: ring(outline, format_args!("{place}, obstacle {id}, outline"))?, id })
        })?,
        zones: all(file.zones, |schema::Zone { id, outline, keep_clear, clear_height, max_load, max_axle_load }| {
            let outline = ring(outline, format_args!("{place}, zone {id}, outline"))?;
            Ok(Zone { id, outline, keep_clear, limits: Limits { clear_height, max_load, max_axle_load } })
        })?,
        panels: all(file.panels, |file| panel(file, place))?,
        id: file.id.clone(),
    })
}

fn panel(file: schema::Panel, deck: impl Display) -> Result<Panel, Fault> {
    let place = format_args!("{deck}, panel {}", file.id);
    let position = |schema::Position { id, lift, stowed }| PanelPosition { id, lift, stowed };
    Ok(Panel {
        outline: ring(file.outline, format_args!("{place}, outline"))?,
        depth: file.depth,
        setting: Ids::new(Named::Position, file.positions.iter().map(|position| &position.id))
            .find(&file.setting, place)?,
        positions: file.positions.into_iter().map(position).collect(),
        id: file.id.clone(),
    })
}

fn ramp(file: schema::Ramp) -> Result<Ramp, Fault> {
    let end = |deck: String, landing, mouth: Option<schema::Line>| {
        let mouth = match mouth.as_deref() {
            None => None,
            Some(&[from, to]) => Some(Segment::new(from.into(), to.into())),
            Some(_) => return Err(Cause::MouthNotALine.at(format_args!("ramp {}, on deck {deck}", file.id))),
        };
        Ok(RampEnd { landing: ring(landing, format_args!("ramp {}, landing on deck {deck}", file.id))?, deck, mouth })
    };
    Ok(Ramp {
        from: end(file.deck, file.landing, file.mouth)?,
        to: match file.to {
            schema::Destination::Quay => None,
            schema::Destination::Deck { id, landing, mouth } => Some(end(id, landing, mouth)?),
        },
        max_weight: file.max_weight,
        clear_height: file.clear_height,
        width: file.width,
        id: file.id,
    })
}

fn gaps(schema::Gaps { front, rear, left, right }: schema::Gaps) -> Gaps {
    Gaps { front, rear, left, right }
}

fn clearances(file: schema::Clearances) -> ClearanceOverrides {
    ClearanceOverrides { cargo: file.cargo.map(gaps), structure: file.structure.map(gaps), overhead: file.overhead }
}

fn lot(file: schema::Lot) -> Result<Lot, Fault> {
    if file.clearances.heavy.is_some() {
        return Err(Cause::HeavyOnLot.at(format_args!("lot {}, clearances", file.id)));
    }
    Ok(Lot {
        footprint: file.footprint.map(|points| ring(points, format_args!("lot {}, footprint", file.id))).transpose()?,
        id: file.id,
        name: file.name,
        length: file.length,
        width: file.width,
        height: file.height,
        weight: file.weight,
        axle_load: file.axle_load,
        count: file.count,
        loaded: file.loaded,
        load: file.load,
        discharge: file.discharge,
        power: file.power.map(power),
        turning_radius: file.turning_radius,
        vcg: file.vcg,
        shipper: file.shipper,
        kind: file.kind,
        imdg: file.imdg,
        un: file.un,
        remarks: file.remarks,
        clearances: clearances(file.clearances),
    })
}

fn power(file: schema::Power) -> Power {
    match file {
        schema::Power::Combustion => Power::Combustion,
        schema::Power::Hybrid => Power::Hybrid,
        schema::Power::Electric => Power::Electric,
        schema::Power::Gas => Power::Gas,
        schema::Power::Unpowered => Power::Unpowered,
    }
}

fn mass(schema::Mass { weight, x, y, z }: schema::Mass) -> Mass {
    Mass { weight, x, y, z }
}

fn port(file: schema::Port) -> Port {
    Port { id: file.id, name: file.name, stores: file.stores.map(mass), free_surface: file.free_surface }
}

fn stability(file: schema::Stability) -> Stability {
    let row = |schema::Hydrostatic { displacement, draught, km, least_gm, lcb, mct }| Hydrostatic {
        displacement,
        draught,
        km,
        least_gm,
        lcb,
        mct,
    };
    Stability {
        lightship: mass(file.lightship),
        hydrostatics: file.hydrostatics.into_iter().map(row).collect(),
        tanks: file.tanks.into_iter().map(|schema::Tank { id, capacity, z }| Tank { id, capacity, z }).collect(),
    }
}

fn selector(file: schema::Selector) -> Selector {
    let powers = file.power.into_iter().map(|file| power(file).name());
    let mut selector = Selector::of(Facet::Power, powers);
    let lists = [
        (Facet::Lot, file.lot),
        (Facet::Load, file.load),
        (Facet::Discharge, file.discharge),
        (Facet::Shipper, file.shipper),
        (Facet::Kind, file.kind),
        (Facet::Imdg, file.imdg),
    ];
    for (facet, values) in lists {
        values.into_iter().for_each(|value| selector.add(facet, value));
    }
    selector
}

fn direction((file, number): (schema::Direction, usize)) -> Result<Direction, Fault> {
    let name = format!("direction number {number}");
    let place = |schema::Place { deck, hold, outline }| {
        Ok(Place {
            deck,
            hold,
            outline: outline.map(|points| ring(points, format_args!("{name}, outline"))).transpose()?,
        })
    };
    let apart = match (file.apart_from, file.by) {
        (Some(from), Some(by)) => Some(Apart { from: selector(from), by }),
        (None, None) => None,
        _ => return Err(Cause::ApartByHowMuch.at(name)),
    };
    Ok(Direction {
        cargo: selector(file.cargo),
        only: all(file.only, place)?,
        never: all(file.never, place)?,
        apart,
        reason: file.reason,
    })
}
