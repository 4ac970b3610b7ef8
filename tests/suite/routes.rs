use std::collections::BTreeSet;
use std::sync::Arc;

use deckplan::check::route::{Roads, Stop, route};
use deckplan::check::{Inspection, check};
use deckplan::editor::{Arrangement, Editor};
use deckplan::geometry::{Bounds, Point, Pose, Ring, Segment, point};
use deckplan::model::*;
use fastrand::Rng;

use crate::support::*;

const CELL: f64 = 0.25;

/// The distance from each cell of a deck to the nearest thing in the way, up to 3 m; 0 inside one.
struct Room {
    origin: Point,
    rows: usize,
    clear: Vec<f64>,
}

impl Room {
    fn new(deck: &Deck) -> Self {
        let bounds = deck.outline.bounds().grown(1.0);
        let size = bounds.size() / CELL;
        let mut room =
            Self { origin: bounds.min, rows: size.y as usize, clear: vec![3.0; size.x as usize * size.y as usize] };
        room.stamp(deck.outline.points(), bounds, false);
        room
    }

    fn centre(&self, cell: usize) -> Point {
        self.origin + point((cell / self.rows) as f64, (cell % self.rows) as f64) * CELL
    }

    fn cells(&self, area: Bounds) -> Vec<usize> {
        let [low, high] = [area.min, area.max].map(|corner| ((corner - self.origin) / CELL).round());
        let columns = low.x as usize..=(high.x as usize).min(self.clear.len() / self.rows - 1);
        columns
            .flat_map(|column| {
                (low.y as usize..=(high.y as usize).min(self.rows - 1)).map(move |row| column * self.rows + row)
            })
            .collect()
    }

    fn stamp(&mut self, ring: &[Point], near: Bounds, is_solid: bool) {
        for cell in self.cells(near) {
            let p = self.centre(cell);
            let is_inside =
                Segment::around(ring).filter(|edge| edge.y_at(p.x).is_some_and(|y| y > p.y)).count() % 2 == 1;
            let distance = if is_inside == is_solid {
                0.0
            } else {
                Segment::around(ring).map(|edge| edge.distance(p)).fold(3.0, f64::min)
            };
            self.clear[cell] = self.clear[cell].min(distance);
        }
    }

    fn block(&mut self, ring: &[Point]) {
        self.stamp(ring, Bounds::of(ring.iter().copied()).grown(2.4), true);
    }
}

/// The ports and units that are blocked, by flooding a fine grid from the quay. It shares no code with the rule.
/// A cell's distance may be off by its size, so routes are taken `slack` narrower in radius than they have to be.
pub fn stuck_by_flooding(plan: &Plan, slack: f64) -> Vec<(usize, u64)> {
    let (ship, mut stuck) = (&plan.ship, BTreeSet::new());
    let call = |port: &Option<String>| port.as_ref().and_then(|id| plan.port_index(id)).map(usize::from);
    let bare = ship.decks.iter().map(|deck| {
        let mut room = Room::new(deck);
        let stowed = deck.panels.iter().filter(|panel| panel.position().stowed).map(|panel| &panel.outline);
        deck.holes
            .iter()
            .chain(deck.obstacles.iter().map(|obstacle| &obstacle.outline))
            .chain(stowed)
            .for_each(|ring| room.block(ring.points()));
        room
    });
    let bare: Vec<_> = bare.collect();
    let heights = Inspection::new(plan.clone());
    for port in 0..plan.ports.len() {
        let mut rooms: Vec<_> = bare.iter().map(|room| Room { clear: room.clear.clone(), ..*room }).collect();
        for Placement { deck, unit } in plan.units() {
            let lot = &plan.lots[unit.lot];
            if call(&lot.load).is_none_or(|load| load < port)
                && call(&lot.discharge).is_none_or(|discharge| discharge > port)
            {
                rooms[deck.0].block(&lot.shape().at(unit.pose.frame()).corners());
            }
        }
        for (index, lot) in plan
            .lots
            .iter()
            .enumerate()
            .filter(|(_, lot)| [call(&lot.load), call(&lot.discharge)].contains(&Some(port)))
        {
            let headroom = lot.height.map_or(0.0, |height| height + plan.clearances.overhead);
            let is_open = |deck: usize, cell: usize| {
                let is_tall_enough = || {
                    heights
                        .deck(DeckIndex(deck))
                        .site()
                        .clear_height_at(rooms[deck].centre(cell))
                        .is_none_or(|height| height > headroom - 1e-6)
                };
                rooms[deck].clear[cell] >= (lot.width + 0.5) / 2.0 - slack && is_tall_enough()
            };
            let takes = |ramp: &&Ramp| {
                [
                    (ramp.width, lot.width + 0.5),
                    (ramp.clear_height, headroom),
                    (ramp.max_weight, lot.weight.unwrap_or(0.0)),
                ]
                .iter()
                .all(|(limit, need)| limit.is_none_or(|limit| limit >= *need))
            };
            let landing = |end: &RampEnd| {
                (
                    ship.deck_index(&end.deck).unwrap().0,
                    rooms[ship.deck_index(&end.deck).unwrap().0].cells(end.landing.bounds()),
                )
            };
            let mut reached: Vec<_> = rooms.iter().map(|room| vec![false; room.clear.len()]).collect();
            let mut ramps: Vec<_> =
                ship.ramps.iter().filter(takes).map(|ramp| ramp.ends().map(landing).collect::<Vec<_>>()).collect();
            while let Some(next) = ramps.iter().position(|ends| {
                ends.len() == 1 || ends.iter().any(|(deck, cells)| cells.iter().any(|&cell| reached[*deck][cell]))
            }) {
                for (deck, mut front) in ramps.remove(next) {
                    while let Some(cell) = front.pop() {
                        if !reached[deck][cell] && is_open(deck, cell) {
                            reached[deck][cell] = true;
                            front.extend([cell + 1, cell - 1, cell + rooms[deck].rows, cell - rooms[deck].rows]);
                        }
                    }
                }
            }
            for Placement { deck, unit } in plan.units().filter(|placement| placement.unit.lot.0 == index) {
                let deck = deck.0;
                let cell = |ahead: f64, aside: f64| {
                    rooms[deck]
                        .cells(Bounds::near(unit.pose.frame().to_deck(point(ahead, aside)), 0.0))
                        .first()
                        .copied()
                };
                // Its nose goes on for as long as the whole of its width is clear.
                let is_clear = |ahead: f64| {
                    (-4..=4).all(|step| {
                        cell(ahead, f64::from(step) / 4.0 * (lot.width / 2.0 - slack))
                            .is_some_and(|cell| rooms[deck].clear[cell] > 0.0)
                    })
                };
                let gets_out = |way: f64| {
                    let axis = (0..)
                        .map(|step| way * f64::from(step) * CELL)
                        .take_while(|ahead| ahead.abs() < lot.length / 2.0 || is_clear(*ahead));
                    axis.flat_map(|ahead| [0.0, 0.25, -0.25].map(|aside| cell(ahead, aside)))
                        .flatten()
                        .any(|cell| reached[deck][cell])
                };
                stuck.extend((!gets_out(1.0) && !gets_out(-1.0)).then_some((port, unit.id.0)));
            }
        }
    }
    stuck.into_iter().collect()
}

fn ramp(id: &str, landing: Ring, to: Option<RampEnd>) -> Ramp {
    Ramp {
        id: id.into(),
        from: RampEnd { deck: "1".into(), landing },
        to,
        max_weight: None,
        clear_height: None,
        width: None,
    }
}

/// The barge with a stern ramp. Lot 0 goes from A to B, and lot 1 stays on to C.
pub fn hold() -> Plan {
    let mut plan = Plan { ports: Arc::new(Port::list("A B C").into()), ..barge(&[]) };
    let lot = |id: &str, to: &str| Lot {
        id: id.into(),
        height: Some(1.5),
        weight: Some(1.4),
        load: Some("A".into()),
        discharge: Some(to.into()),
        ..car()
    };
    plan.lots = Arc::new(vec![lot("early", "B"), lot("late", "C")].into());
    Arc::make_mut(&mut plan.ship).ramps.push(ramp("Stern", rectangle(0.0, -3.0, 5.0, 6.0), None));
    plan
}

/// One early car forward of a row of late ones that has a gap this wide in it.
fn behind_a_row(gap: f64) -> Plan {
    let mut plan = hold();
    plan.place(DeckIndex(0), LotIndex(0), [Pose::new(50.0, 6.0, 0.0)]);
    let side = (0..4).map(|car| gap / 2.0 + 0.9 + 1.9 * f64::from(car));
    plan.place(DeckIndex(0), LotIndex(1), side.flat_map(|y| [Pose::new(30.0, y, 0.0), Pose::new(30.0, -y, 0.0)]));
    plan
}

#[test]
fn a_route_needs_the_unit_s_width_and_half_a_metre() {
    assert_eq!(findings(&behind_a_row(2.3)), []);
    let (plan, verdict) = (behind_a_row(2.29), check(&behind_a_row(2.29)));
    let [finding] = &verdict.findings[..] else { panic!("{verdict:?}") };
    assert_eq!(
        (finding.port, finding.lot, &finding.units[..], finding.blockers().len()),
        (Some(PortIndex(1)), Some(LotIndex(0)), &[UnitId(1)][..], 1)
    );
    let route = route(&Inspection::new(plan.clone()), &Roads::default(), plan.unit(UnitId(1)).unwrap(), PortIndex(1));
    assert_eq!(route.stop, Some(Stop::Cargo));
}

#[test]
fn cargo_that_moves_at_the_same_port_blocks_nothing_and_loading_is_judged_too() {
    let mut plan = behind_a_row(1.0);
    plan.clearances.structure.left = 0.0;
    plan.place(DeckIndex(0), LotIndex(1), [Pose::new(30.0, 9.0, 0.0), Pose::new(30.0, -9.0, 0.0)]);
    lot_mut(&mut plan, 0).discharge = Some("C".into());
    assert_eq!(findings(&plan), []);
    lot_mut(&mut plan, 0).load = Some("B".into());
    assert!(check(&plan).findings[0].details(&plan).starts_with("1 unit cannot be loaded at B: shift"));
}

#[test]
fn a_unit_drives_straight_out_of_a_lane_that_is_narrower_than_a_route() {
    let mut plan = hold();
    plan.place(DeckIndex(0), LotIndex(0), [Pose::new(57.45, 0.0, 0.0)]);
    plan.place(
        DeckIndex(0),
        LotIndex(1),
        (0..5).flat_map(|row| [1.9, -1.9].map(|y| Pose::new(57.45 - 4.8 * f64::from(row), y, 0.0))),
    );
    assert_eq!(findings(&plan), []);
    plan.place(DeckIndex(0), LotIndex(1), [Pose::new(38.25, 0.0, 0.0)]);
    assert_eq!(check(&plan).findings[0].blockers().len(), 1);
}

#[test]
fn a_car_along_the_hull_has_its_margin_on_one_side() {
    let mut plan = hold();
    plan.place(DeckIndex(0), LotIndex(0), [Pose::new(57.45, 9.0, 0.0), Pose::new(30.0, -9.0, 180.0)]);
    assert_eq!(findings(&plan), []);
}

#[test]
fn the_ramp_or_the_low_place_that_stops_a_unit_is_named() {
    let mut plan = hold();
    let mut ship = Ship::clone(&plan.ship);
    ship.add_deck(ship.decks[DeckIndex(0)].clone());
    ship.ramps.push(ramp(
        "Inner",
        rectangle(50.0, -3.0, 5.0, 6.0),
        Some(RampEnd { deck: "2".into(), landing: rectangle(20.0, -3.0, 5.0, 6.0) }),
    ));
    plan.set_ship(ship).unwrap();
    plan.place(DeckIndex(1), LotIndex(0), [Pose::new(40.0, 0.0, 0.0)]);
    let duct = Zone {
        id: "Duct".into(),
        outline: rectangle(20.0, -10.0, 2.0, 20.0),
        keep_clear: false,
        limits: Limits { clear_height: Some(1.59), ..Limits::default() },
    };
    let details = |change: &dyn Fn(&mut Ship)| {
        let mut plan = plan.clone();
        change(Arc::make_mut(&mut plan.ship));
        check(&plan).open().map(|finding| finding.details(&plan)).last().unwrap_or_default()
    };
    assert_eq!(
        details(&|ship| (ship.ramps[1].max_weight, ship.ramps[1].clear_height, ship.ramps[1].width) =
            (Some(1.4), Some(1.6), Some(2.3))),
        ""
    );
    assert_eq!(
        details(&|ship| ship.decks[DeckIndex(0)].zones.push(Zone {
            keep_clear: true,
            limits: Limits::default(),
            ..duct.clone()
        })),
        ""
    );
    assert_eq!(
        details(&|ship| ship.ramps[1].max_weight = Some(1.39)),
        "1 unit cannot be discharged at B: ramp Inner is too weak"
    );
    assert_eq!(
        details(&|ship| ship.ramps[0].clear_height = Some(1.59)),
        "1 unit cannot be discharged at B: ramp Stern is too low"
    );
    assert!(
        details(&|ship| ship.decks[DeckIndex(0)].zones.push(duct.clone())).contains("deck 1 has only 1.59 m near x 2")
    );
    assert!(details(&|ship| drop(ship.ramps.pop())).contains("no way that is wide enough"));
}

#[test]
fn the_rule_lies_between_a_strict_and_a_lenient_flood_and_its_blockers_clear_the_way() {
    let (mut blocked, mut free) = (0, 0);
    for seed in 0..25 {
        let (rng, mut plan) = (&mut Rng::with_seed(seed), hold());
        for _ in 0..400 {
            let (lot, heading) =
                (LotIndex(usize::from(rng.u8(..6) > 0)), if seed % 2 == 0 { 0.0 } else { between(rng, 0.0, 180.0) });
            let (inspection, pose) =
                (Inspection::new(plan.clone()), Pose::new(between(rng, 8.0, 58.0), between(rng, -9.0, 9.0), heading));
            if plan.unit_count() < 18 + seed as usize
                && inspection.deck(DeckIndex(0)).admits(inspection.profiles()[lot].at(pose), |_| false)
            {
                plan.place(DeckIndex(0), lot, [pose]);
            }
        }
        let verdict = check(&plan);
        let found: Vec<_> =
            verdict.open().flat_map(|finding| finding.units.iter().map(|id| (finding.port.unwrap().0, id.0))).collect();
        assert!(stuck_by_flooding(&plan, 0.25).iter().all(|stuck| found.contains(stuck)), "seed {seed}: one is missed");
        assert!(
            found.iter().all(|stuck| stuck_by_flooding(&plan, -0.25).contains(stuck)),
            "seed {seed}: one is not blocked"
        );
        (blocked, free) = (blocked + found.len(), free + plan.placed()[LotIndex(0)] - found.len());

        plan.remove(&verdict.open().flat_map(|finding| finding.blockers()).copied().collect());
        assert_eq!(findings(&plan), [], "seed {seed}");
    }
    assert!(blocked > 15 && free > 15, "{blocked} and {free}");
}

#[test]
fn a_stale_answer_is_never_shown() {
    let mut editor = Editor::new(behind_a_row(2.0));
    let (asked_at, answer) = (editor.revision(), check(editor.plan()).findings);
    assert!(editor.needs_blocked() && editor.verdict().headline().contains("checking"));
    editor.select([UnitId(1)]);
    editor.arrange(Arrangement::Shift(point(-40.0, 0.0)));
    editor.set_blocked(asked_at, answer);
    assert!(editor.needs_blocked() && editor.verdict().findings.is_empty());
    editor.undo();
    assert!(!editor.needs_blocked() && editor.verdict().findings.len() == 1);

    // A ghost can free nobody, but it may block more.
    editor.start_placing(car());
    editor.move_to(pointer(&editor, 0, (15.0, 0.0)));
    assert!(editor.verdict().is_checking && editor.verdict().open().any(|finding| finding.rule == Rule::Blocked));
}
