//! Seeded ships, voyages and stows, for the tests and the benchmarks.

use std::sync::Arc;

use deckplan::check::Inspection;
use deckplan::format::samples::CATALOGUE;
use deckplan::geometry::{Bounds, Point, Pose, Ring, direction, point, round_to_mm};
use deckplan::model::*;
use fastrand::Rng;

pub fn between(rng: &mut Rng, low: f64, high: f64) -> f64 {
    round_to_mm(low + (high - low) * rng.f64())
}

pub fn rectangle(x: f64, y: f64, length: f64, width: f64) -> Ring {
    Ring::rectangle(Bounds { min: point(x, y), max: point(x + length, y + width).map(round_to_mm) }).unwrap()
}

pub fn class(id: &str) -> Lot {
    CATALOGUE.iter().find(|class| class.id == id).unwrap().clone()
}

/// A tapered bow, a notch in the side, a casing aft and two rows of pillars.
pub fn deck(rng: &mut Rng, id: usize, length: f64, half: f64) -> Deck {
    let (taper, bluntness) = (length * between(rng, 0.15, 0.3), between(rng, 1.8, 3.0));
    let bow = (0..=12)
        .map(|step| f64::from(step) / 12.0)
        .map(|t| point(length - taper * (1.0 - t), half - (half - 2.0) * t.powf(bluntness)));
    let bow: Vec<Point> = bow.map(|p| p.map(round_to_mm)).collect();
    let notch = length * between(rng, 0.15, 0.3);
    let starboard =
        [(0.0, -half), (notch, -half), (notch, 1.5 - half), (notch + 5.0, 1.5 - half), (notch + 5.0, -half)];
    let points = starboard
        .into_iter()
        .map(Point::from)
        .chain(bow.iter().map(|p| point(p.x, -p.y)))
        .chain(bow.iter().rev().copied());
    let mut deck = Deck::new((id + 1).to_string(), Ring::new(points.chain([point(0.0, half)]).collect()).unwrap());
    deck.obstacles
        .push(Obstacle { id: "Casing".into(), outline: rectangle(length * 0.06, half - 5.0, length * 0.07, 5.0) });
    let (spacing, row) = (between(rng, 11.0, 15.0), half * between(rng, 0.3, 0.4));
    for step in 1..((length - taper) / spacing) as u32 {
        for (side, y) in [("P", row), ("S", -row - 0.6)] {
            deck.obstacles.push(Obstacle {
                id: format!("{side}{step}"),
                outline: rectangle(f64::from(step) * spacing, y, 0.6, 0.6),
            });
        }
    }
    deck
}

/// Ramps on the centreline join each deck to the next. The main deck is tall and strong, and some others less so.
pub fn ship(rng: &mut Rng, decks: usize, length: f64) -> Ship {
    let (half, main, trunk) = (between(rng, 13.0, 19.0), decks / 3, length * between(rng, 0.35, 0.5));
    let mut ship = Ship { name: "Generated".into(), ..Ship::default() };
    let mut floor = 3.0;
    for index in 0..decks {
        let mut deck = deck(rng, index, length, half);
        let (height, load) = match index.abs_diff(main) {
            0 => (5.0, 3.0),
            1 if rng.bool() => (3.4, 1.0),
            _ => [(2.2, 0.3), (2.2, 0.3), (1.9, 0.22)][rng.usize(..3)],
        };
        deck.limits = Limits { clear_height: Some(height), max_load: Some(load), max_axle_load: Some(15.0 * load) };
        deck.floor = Some(floor);
        floor = round_to_mm(floor + height + 0.35);
        deck.holes.push(rectangle(trunk, -2.25, 20.0, 4.5));
        ship.decks.push(deck);
    }
    let end = |deck: usize, landing| RampEnd::new((deck + 1).to_string(), landing);
    let ramp = |id: String, from, to| Ramp {
        id,
        from,
        to,
        max_weight: Some(100.0),
        clear_height: Some(5.0),
        width: Some(4.5),
    };
    ship.ramps.push(ramp("Stern".into(), end(main, rectangle(0.0, -9.0, 7.0, 7.0)), None));
    for upper in 1..decks {
        let (foot, head) = (rectangle(trunk - 6.0, -2.25, 6.0, 4.5), rectangle(trunk + 20.0, -2.25, 6.0, 4.5));
        ship.ramps.push(ramp(format!("{upper}-{}", upper + 1), end(upper - 1, foot), Some(end(upper, head))));
    }
    ship
}

/// What to book for a voyage.
#[derive(Clone, Copy)]
pub struct Booking {
    pub ports: usize,
    /// Whether a port may both load and discharge. Otherwise the first half load.
    pub is_mixed: bool,
    /// Of the deck area that the slots take on the fullest leg, counted with car gaps.
    pub share: f64,
    /// How many lots of cars, of which classes.
    pub cars: (usize, &'static [&'static str]),
    /// Likewise for heavy cargo, and its share of the booked area.
    pub heavy: (usize, &'static [&'static str], f64),
}

impl Booking {
    pub const CARS: &[&str] = &["CITY", "SMALL", "HATCH", "SALOON", "L-SALOON", "M-SUV", "E-CROSS", "PICKUP"];
    pub const PLANT: &[&str] = &["VAN", "BOX", "TIPPER", "BUS", "LOADER", "FARM"];

    /// Three load and four discharge ports, 30 lots of cars and 10 of heavy cargo.
    pub fn usual(share: f64) -> Self {
        Self { ports: 7, is_mixed: false, share, cars: (30, Self::CARS), heavy: (10, Self::PLANT, 0.05) }
    }

    pub fn cars_alone(share: f64) -> Self {
        Self { heavy: (0, &[], 0.0), ..Self::usual(share) }
    }
}

/// Lots of uneven sizes between random ports.
pub fn voyage(rng: &mut Rng, ship: Ship, booking: Booking) -> Plan {
    let (mut plan, ports) = (Plan::new(ship), booking.ports);
    plan.ports = Arc::new((0..ports).map(|port| Port::new(format!("P{port}"))).collect());
    deckplan::format::samples::give_usual_stores(&mut plan);
    let (mut areas, heavy_share) = (Vec::new(), booking.heavy.2);
    for (lots, classes, share) in [(booking.cars.0, booking.cars.1, 1.0 - heavy_share), booking.heavy] {
        let sizes: Vec<_> = (0..lots).map(|_| 0.1 + rng.f64().powi(2)).collect();
        for size in &sizes {
            let load = rng.usize(..if booking.is_mixed { ports - 1 } else { ports / 2 });
            let discharge = rng.usize(if booking.is_mixed { load + 1 } else { ports / 2 }..ports);
            let [load, discharge] = [load, discharge].map(|port| Some(plan.ports[PortIndex(port)].id.clone()));
            let class = class(classes[rng.usize(..classes.len())]);
            let [length, width] = [class.length, class.width].map(|size| round_to_mm(between(rng, 0.98, 1.02) * size));
            plan.add_lot(Lot {
                id: format!("B{}", areas.len()),
                length,
                width,
                load,
                discharge,
                footprint: None,
                ..class
            });
            areas.push(share * size / sizes.iter().sum::<f64>());
        }
    }
    let aboard = |leg: Leg| {
        plan.lots.iter().zip(&areas).filter(|(lot, _)| plan.legs(lot).includes(leg)).map(|(_, area)| area).sum()
    };
    let fullest = plan.all_legs().iter().map(aboard).fold(0.0, f64::max);
    let whole: f64 = Inspection::new(plan.clone()).decks().map(|deck| deck.site().usable().area()).sum();
    for (lot, area) in Arc::make_mut(&mut plan.lots).iter_mut().zip(areas) {
        let slot = (lot.length + 0.3) * (lot.width + 0.1);
        lot.count = Some((booking.share * whole * area / fullest / slot).round().max(1.0) as u32);
    }
    plan
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pattern {
    Rows,
    Diagonal,
    /// Cars, trucks and concave excavators.
    Mixed,
}

/// So many units in legal places on as many 200 m decks as they need, with one in a hundred then knocked askew.
/// It has no ramps.
pub fn full_ship(rng: &mut Rng, pattern: Pattern, units: usize) -> Plan {
    let decks = (0..units / 350 + 1).map(|id| {
        let limits = Limits { clear_height: Some(4.5), max_load: Some(3.0), max_axle_load: Some(45.0) };
        Deck {
            limits,
            floor: Some(0.3 * id as f64),
            holes: vec![rectangle(90.0, -2.25, 20.0, 4.5)],
            ..deck(rng, id, 200.0, 18.5)
        }
    });
    let mut plan = Plan::new(Ship { name: "Generated".into(), decks: decks.collect(), ..Ship::default() });
    plan.heavy_gaps = None;
    plan.lots = Arc::new(["RT43", "SMALL", "HATCH", "TIPPER", "EXCAVATOR"].map(class).into_iter().collect());
    let empty = Inspection::new(plan.clone());

    let (mut stow, heading) = (Vec::new(), if pattern == Pattern::Diagonal { 30.0 } else { 0.0 });
    for deck in empty.decks() {
        // Lane by lane, in a frame turned by the heading.
        let mut across = -120.0;
        while across < 20.0 {
            let lot =
                LotIndex(if pattern == Pattern::Mixed && rng.u8(..8) == 0 { rng.usize(3..5) } else { deck.deck.0 % 3 });
            let (length, width) = (plan.lots[lot].length + 0.3, plan.lots[lot].width + 0.1);
            let along = (-4..(210.0 / length) as i32)
                .map(|step| direction(heading).rotate(point(f64::from(step) * length, across + width / 2.0)));
            let poses = along
                .map(|at| Pose { at, heading }.rounded())
                .filter(|&pose| deck.structure_admits(empty.profiles()[lot].at(pose)));
            stow.extend(poses.map(|pose| Placement::new(deck.deck, lot, pose)));
            across += width;
        }
    }
    stow.truncate(units);
    for placement in stow.iter_mut().filter(|_| rng.u8(..100) == 0).collect::<Vec<_>>() {
        let knock = point(between(rng, -1.5, 1.5), between(rng, -1.2, 1.2));
        placement.unit.pose =
            Pose { at: placement.unit.pose.at + knock, heading: heading + between(rng, -20.0, 20.0) }.rounded();
    }
    let used = stow.last().map_or(1, |last| last.deck.0 + 1);
    plan.add_copies(stow);
    plan.set_ship(Ship { decks: plan.ship.decks[..DeckIndex(used)].to_vec(), ..Ship::clone(&plan.ship) }).unwrap();
    plan
}

/// One deck, with the given lots and no units.
pub fn plan_on(deck: Deck, lots: impl IntoIterator<Item = Lot>) -> Plan {
    Plan {
        lots: Arc::new(lots.into_iter().collect()),
        ..Plan::new(Ship { name: "Test".into(), decks: vec![deck].into(), ..Ship::default() })
    }
}

/// The low cars for the first discharge port on the four top decks, no electric cars on the four lowest, and a part of the
/// top deck kept free.
pub fn three_wishes(plan: &Plan) -> Vec<Direction> {
    let decks: Vec<_> = plan.ship.decks.iter().map(|deck| Place::deck(&deck.id)).collect();
    let (lowest, top) = (&decks[..4], &decks[decks.len() - 4..]);
    let first_discharge = &plan.ports[PortIndex(plan.ports.len() / 2)].id;
    let late_bookings = Place { outline: Some(rectangle(0.0, -20.0, 40.0, 40.0)), ..top[3].clone() };
    let cars_for_it = plan
        .lots
        .iter()
        .filter(|lot| lot.is_car() && lot.height < Some(1.6) && lot.discharge.as_ref() == Some(first_discharge));
    vec![
        Direction {
            cargo: Selector::of(Facet::Lot, cars_for_it.map(|lot| lot.id.as_str()).chain(["none"])),
            only: top.into(),
            ..Direction::default()
        },
        Direction { cargo: Selector::of(Facet::Power, ["Electric"]), never: lowest.into(), ..Direction::default() },
        Direction { never: vec![late_bookings], ..Direction::default() },
    ]
}
