use std::collections::BTreeSet;
use std::sync::Arc;

use deckplan::check::Rule::{AxleLoad, Blocked, Boundary, DeckLoad, Height, KeepClear};
use deckplan::check::{Figures, Inspection, check};
use deckplan::editor::{Arrangement, Editor};
use deckplan::format::{read_plan, samples};
use deckplan::geometry::{Gaps, Pose, Ring, RingFault, Side, direction, point};
use deckplan::model::*;
use fastrand::Rng;

use crate::support::brute_force::Expected;
use crate::support::*;

#[test]
fn one_of_each_gives_the_findings_that_geos_gives() {
    let verdict = check(&read_plan(&fixture("one-of-each.ron")).unwrap());
    let row = |finding: &deckplan::check::Finding| {
        let area =
            if let Figures::Ground { area, .. } = finding.figures { format!("{area:.3}") } else { String::new() };
        format!(
            "{} {:?} {} {area}",
            finding.rule.key(),
            finding.units.iter().map(|id| id.0).collect::<Vec<_>>(),
            finding.with.clone().unwrap_or_default()
        )
    };
    let expected = [
        "clearance [2, 3]  ",
        "overlap [6, 7]  3.143",
        "obstacle [8] P1 0.360",
        "boundary [9]  4.050",
        "boundary [10]  8.100",
        "keep_clear [11] Walkway 1.350",
        "height [12]  ",
        "deck_load [12]  ",
    ];
    assert_eq!(verdict.open().map(row).collect::<Vec<_>>(), expected);
    assert_eq!(verdict.unchecked_rules().collect::<Vec<_>>(), [AxleLoad, Blocked, Rule::Stability]);
}

fn star(rng: &mut Rng, x: f64, y: f64, radius: f64) -> Ring {
    let corners = rng.u32(4..10);
    let corner =
        |step| point(x, y) + direction(360.0 * f64::from(step) / f64::from(corners)) * radius * between(rng, 0.4, 1.0);
    let mut points: Vec<_> = (0..corners).map(corner).collect();
    if rng.bool() {
        points.reverse();
    }
    Ring::new(points).unwrap()
}

/// Small and crowded: a concave deck with holes, obstacles, zones and panels above, and lots of every kind.
pub fn random_plan(rng: &mut Rng, units: usize) -> Plan {
    let mut near = |radius| {
        let (x, y) = (between(rng, -16.0, 16.0), between(rng, -16.0, 16.0));
        star(rng, x, y, radius)
    };
    let (holes, obstacles, zones) =
        (vec![near(5.0), near(5.0)], [near(1.0), near(3.0)], [near(7.0), near(9.0), near(9.0)]);
    let limits = |rng: &mut Rng| Limits {
        clear_height: rng.bool().then(|| between(rng, 1.6, 4.6)),
        max_load: rng.bool().then(|| between(rng, 0.15, 1.0)),
        max_axle_load: rng.bool().then(|| between(rng, 0.7, 12.0)),
    };
    let mut deck = Deck { holes, floor: Some(1.0), limits: limits(rng), ..Deck::new("1", star(rng, 0.0, 0.0, 34.0)) };
    deck.obstacles =
        obstacles.into_iter().zip(["A", "B"]).map(|(outline, id)| Obstacle { id: id.into(), outline }).collect();
    deck.zones = zones
        .into_iter()
        .zip(["X", "Y", "Z"])
        .map(|(outline, id)| Zone { id: id.into(), outline, keep_clear: id == "X", limits: limits(rng) })
        .collect();
    let mut upper = Deck { floor: Some(3.4), ..Deck::new("2", rectangle(-20.0, -20.0, 40.0, 40.0)) };
    let positions = [("normal", 0.0, false), ("stowed", 2.0, true)].map(|(id, lift, stowed)| PanelPosition {
        id: id.into(),
        lift,
        stowed,
    });
    let panel = |(id, x): (&str, f64)| Panel {
        id: id.into(),
        outline: rectangle(x, -9.0, 9.0, 18.0),
        depth: 0.35,
        positions: positions.to_vec(),
        setting: usize::from(x < 0.0),
    };
    upper.panels = [("Aft", -9.0), ("Fore", 0.0)].map(panel).into();

    let mut plan = Plan::new(Ship { name: "Random".into(), decks: vec![deck, upper].into(), ..Ship::default() });
    plan.ports = Arc::new(Port::list("A B C").into());
    for id in ["RT43", "E-SUV", "VAN", "EXCAVATOR"] {
        let mut gaps = || {
            rng.bool()
                .then(|| [(); 4].map(|()| between(rng, -0.2, 0.7).max(0.0)))
                .map(|[front, rear, left, right]| Gaps { front, rear, left, right })
        };
        let clearances = ClearanceOverrides { cargo: gaps(), structure: gaps(), overhead: None };
        let (load, discharge) =
            [(None, None), (Some("A"), Some("B")), (Some("B"), Some("C")), (Some("A"), None)][rng.usize(..4)];
        let (load, discharge) = (load.map(Into::into), discharge.map(Into::into));
        plan.add_lot(Lot { clearances, load, discharge, count: rng.bool().then(|| rng.u32(..8)), ..class(id) });
    }
    for _ in 0..units {
        let heading = if rng.bool() { 90.0 * f64::from(rng.u8(..4)) } else { between(rng, 0.0, 360.0) };
        let pose = Pose::new(between(rng, -20.0, 20.0), between(rng, -20.0, 20.0), heading);
        plan.place(DeckIndex(usize::from(rng.u8(..5) == 0)), LotIndex(rng.usize(..4)), [pose]);
    }
    plan.validate().unwrap();
    plan
}

#[test]
fn verdicts_and_areas_agree_with_brute_force_for_every_rule() {
    let mut seen = BTreeSet::new();
    for seed in 0..150 {
        let plan = random_plan(&mut Rng::with_seed(seed), 30);
        seen.extend(Expected::of(&plan).assert_matches(&check(&plan), &format!("seed {seed}")));
    }
    assert_eq!(seen, Rule::all().take_while(|&rule| rule != Blocked).collect());
}

#[test]
fn exactly_the_gap_passes_and_a_centimetre_less_fails_at_every_degree() {
    for heading in (0..360).map(f64::from) {
        for (way, size, required) in [(direction(heading), 4.5, 0.3), (direction(heading).perp(), 1.8, 0.1)] {
            let with_gap = |gap: f64| {
                let other = point(30.0, 0.0) + way * (size + gap);
                check(&barge(&[(30.0, 0.0, heading), (other.x, other.y, heading)]))
            };
            assert_eq!(with_gap(required).findings, [], "{heading}°");
            let verdict = with_gap(required - 0.01);
            let [finding] = &verdict.findings[..] else { panic!("{heading}°: {verdict:?}") };
            let Figures::Gap(gap) = finding.figures else { panic!("{heading}°: {finding:?}") };
            assert!(gap.required == required && (gap.actual - (required - 0.01)).abs() < 0.001, "{heading}°: {gap:?}");
        }
    }
}

fn without_gaps(plan: Plan) -> Plan {
    let none = Gaps { front: 0.0, rear: 0.0, left: 0.0, right: 0.0 };
    Plan { clearances: Clearances { cargo: none, structure: none, overhead: 0.0 }, ..plan }
}

#[test]
fn two_millimetres_deep_is_no_finding_and_three_is_however_small_the_area() {
    for (depth, stands) in [(0.0, false), (0.002, false), (0.003, true)] {
        let count = |plan| findings(&without_gaps(plan)).len();
        assert_eq!(
            count(barge(&[(10.0, 0.0, 0.0), (14.5 - depth, 0.0, 0.0)])),
            usize::from(stands),
            "nose to tail, {depth}"
        );
        assert_eq!(count(barge(&[(2.25 - depth, 0.0, 0.0)])), usize::from(stands), "over the stern, {depth}");

        let mut corner_first = barge(&[(30.0, 0.0, 45.0)]);
        Arc::make_mut(&mut corner_first.stow[DeckIndex(0)])[0].pose.at.y = 10.0 - 3.15 * 0.5_f64.sqrt() + depth;
        assert_eq!(count(corner_first), usize::from(stands), "a corner over the side, {depth}");

        let mut needle = barge(&[(30.0, 0.0, 0.0)]);
        deck_mut(&mut needle)
            .obstacles
            .push(Obstacle { id: "N".into(), outline: ring(&[(30.0, 0.9 - depth), (30.01, 3.0), (29.99, 3.0)]) });
        assert_eq!(count(needle), usize::from(stands), "a needle, {depth}");
    }
}

#[test]
fn a_car_that_exactly_fills_a_hole_is_off_the_deck() {
    let mut plan = barge(&[(30.0, 0.0, 0.0)]);
    deck_mut(&mut plan).holes.push(rectangle(27.75, -0.9, 4.5, 1.8));
    assert_eq!(findings(&plan), [(Boundary, vec![1])]);
}

#[test]
fn contained_is_told_from_overlapping() {
    let is_contained = |x| {
        let mut plan = barge(&[(x, 0.0, 0.0)]);
        let bus = plan.add_lot(class("BUS"));
        plan.place(DeckIndex(0), bus, [Pose::new(30.0, 0.0, 0.0)]);
        matches!(check(&plan).findings[0].figures, Figures::Ground { contained: true, .. })
    };
    assert!(is_contained(33.725) && !is_contained(33.735));
}

#[test]
fn a_car_stands_beside_an_excavator_s_arm() {
    let mut plan = Plan { heavy_gaps: None, ..barge(&[(33.0, 1.6, 0.0)]) };
    let excavator = plan.add_lot(class("EXCAVATOR"));
    plan.place(DeckIndex(0), excavator, [Pose::new(30.0, 0.0, 0.0)]);
    assert_eq!(findings(&plan), []);
}

#[test]
fn the_stricter_gap_governs_and_is_the_one_reported() {
    let mut plan = barge(&[(30.0, 0.0, 0.0)]);
    let cargo = Some(Gaps { front: 0.3, rear: 0.3, left: 0.1, right: 0.15 });
    let fussy = plan.add_lot(Lot {
        id: "fussy".into(),
        clearances: ClearanceOverrides { cargo, ..Default::default() },
        ..car()
    });
    plan.place(DeckIndex(0), fussy, [Pose::new(30.0, 1.92, 0.0), Pose::new(30.0, -1.9, 0.0)]);
    let verdict = check(&plan);
    let [finding] = &verdict.findings[..] else { panic!("{verdict:?}") };
    assert!(
        matches!(finding.figures, Figures::Gap(gap) if gap.side == Side::Right && gap.required == 0.15 && (gap.actual - 0.12).abs() < 1e-6)
    );
}

#[test]
fn figures_exactly_at_their_limits_pass() {
    let mut plan = barge(&[(30.0, 0.0, 0.0)]);
    *lot_mut(&mut plan, 0) = Lot { height: Some(1.1), weight: Some(0.3 * 4.8 * 1.9), axle_load: Some(1.2), ..car() };
    deck_mut(&mut plan).limits = Limits { clear_height: Some(1.2), max_load: Some(0.3), max_axle_load: Some(1.2) };
    assert_eq!(findings(&plan), []);
    deck_mut(&mut plan).limits =
        Limits { clear_height: Some(1.199), max_load: Some(0.299), max_axle_load: Some(1.199) };
    assert_eq!(findings(&plan), [(Height, vec![1]), (DeckLoad, vec![1]), (AxleLoad, vec![1])]);
}

fn set_all(plan: &mut Plan, deck: &str, position: &str) -> Result<(), Fault> {
    let deck = plan.ship.deck_index(deck).unwrap();
    let setting = plan.ship.decks[deck].panels[0].positions.iter().position(|own| own.id == position).unwrap();
    (0..plan.ship.decks[deck].panels.len())
        .try_for_each(|panel| plan.set_panel(PanelIndex { deck, index: panel }, setting))
}

fn height(plan: &Plan, deck: &str) -> f64 {
    let height = Inspection::new(plan.clone())
        .deck(plan.ship.deck_index(deck).unwrap())
        .site()
        .clear_height_at(point(70.0, 0.0));
    deckplan::wording::rounded(height.unwrap(), 3)
}

#[test]
fn heights_follow_the_panels_also_where_two_decks_lift() {
    let mut plan = sample_ship();
    assert_eq!((height(&plan, "5"), height(&plan, "6")), (2.8, 2.4));
    set_all(&mut plan, "6", "high").unwrap();
    assert_eq!((height(&plan, "5"), height(&plan, "6")), (3.3, 1.9));
    set_all(&mut plan, "6", "stowed").unwrap();
    assert_eq!((height(&plan, "5"), height(&plan, "3")), (5.2, 2.2));

    let mut plan = Plan::new(samples::ship("pctc-9100").unwrap());
    assert!(matches!(set_all(&mut plan, "6", "stowed").unwrap_err().cause, Cause::PanelsCollide { .. }));
    assert_eq!((height(&plan, "5"), height(&plan, "6")), (2.2, 2.1));
    set_all(&mut plan, "7", "stowed").unwrap();
    assert_eq!((height(&plan, "5"), height(&plan, "6")), (2.2, 4.3));
    set_all(&mut plan, "6", "stowed").unwrap();
    assert_eq!(height(&plan, "5"), 6.5);
}

#[test]
fn a_loaded_panel_will_not_move_and_no_unit_stands_on_two_levels() {
    let mut plan = sample_ship();
    let (deck, lot) = (plan.ship.deck_index("6").unwrap(), plan.add_lot(Lot { height: Some(2.0), ..car() }));
    let panel = plan.ship.decks[deck].panels.iter().position(|panel| panel.id == "4C").unwrap();
    plan.set_panel(PanelIndex { deck, index: panel }, 1).unwrap();
    plan.place(deck, lot, [Pose::new(45.0, 0.0, 0.0), Pose::new(51.2, 2.0, 0.0), Pose::new(58.0, 0.0, 0.0)]);
    assert_eq!(findings(&plan), [(Height, vec![1]), (Blocked, vec![1, 2]), (KeepClear, vec![2]), (Height, vec![2])]);
    assert_eq!(plan.set_panel(PanelIndex { deck, index: panel }, 0).unwrap_err().cause, Cause::Loaded(2));
}

#[test]
fn a_waiver_lapses_when_its_unit_moves_or_its_figure_worsens() {
    let mut editor = Editor::new(barge(&[(10.0, 0.0, 0.0), (14.7, 0.0, 0.0)]));
    editor.waive(&editor.verdict().findings[0].clone(), Some("Agreed".into()));
    assert_eq!(
        check(&parse_plan(&deckplan::format::plan_text(editor.plan()))).headline(),
        "No findings, 1 waived, 5 rules not checked"
    );
    for (gap, is_clear) in [(0.25, true), (0.35, false), (0.3, true)] {
        editor.change("Gaps", |plan| plan.clearances.cargo.front = gap);
        assert_eq!(editor.verdict().is_clear(), is_clear, "{gap}");
    }
    editor.select([UnitId(2)]);
    editor.arrange(Arrangement::Shift(point(0.01, 0.0)));
    assert!(!editor.verdict().is_clear() && editor.plan().waivers.is_empty());
    editor.undo();
    assert!(editor.verdict().is_clear());
}

#[test]
fn a_heap_names_every_unit_says_that_pairs_are_left_off_and_can_be_undone() {
    let mut editor = Editor::new(barge(&[]));
    editor.change("Heap", |plan| drop(plan.place(DeckIndex(0), LotIndex(0), vec![Pose::new(30.0, 0.0, 0.0); 5_000])));
    assert!(editor.verdict().pairs_left_off && editor.verdict().findings.len() <= 5_000);
    assert_eq!(editor.offenders().len(), 5_000);
    editor.select_where(|_| true);
    editor.return_to_quay();
    assert!(editor.verdict().is_clear());
    editor.undo();
    assert_eq!(editor.offenders().len(), 5_000);
}

#[test]
fn one_unit_over_many_is_no_heap() {
    let mut plan = barge(
        &(0..40).map(|car| (10.0 + 4.8 * f64::from(car / 5), -4.0 + 1.9 * f64::from(car % 5), 0.0)).collect::<Vec<_>>(),
    );
    let raft = plan.add_lot(Lot { id: "raft".into(), length: 45.0, width: 14.0, ..Lot::default() });
    plan.place(DeckIndex(0), raft, [Pose::new(27.0, 0.0, 0.0)]);
    assert_eq!((check(&plan).findings.len(), check(&plan).pairs_left_off), (40, false));
}

#[test]
fn a_ring_may_touch_itself_but_not_cross() {
    let new = |points: &[(f64, f64)]| Ring::new(points.iter().map(|&p| p.into()).collect());
    assert_eq!(new(&[(0., 0.), (2., 2.), (2., 0.), (0., 2.)]), Err(RingFault::CrossesItself(point(1.0, 1.0))));
    let through_a_corner = new(&[(0., 0.), (1., 1.), (3., 3.), (3., 0.), (1., 1.), (0., 2.)]);
    assert_eq!(through_a_corner, Err(RingFault::CrossesItself(point(1.0, 1.0))));
    assert_eq!(new(&[(0., 0.), (1., 1.), (2., 2.)]), Err(RingFault::NoArea));
    assert_eq!(
        new(&[(0., 0.), (1., 1.), (2., 0.), (2., 0.), (2., 2.), (1., 1.), (0., 2.), (0., 0.)]).unwrap().area(),
        2.0
    );
}

#[test]
fn a_corner_within_the_tolerance_of_the_edge_has_no_gap_on_its_own_side() {
    let (sine, cosine) = 20_f64.to_radians().sin_cos();
    let plan = barge(&[(30.0, 10.001 - 2.25 * sine - 0.9 * cosine, 20.0)]);
    let details = check(&plan).findings[0].details(&plan);
    assert!(["0.00 m at the front", "0.00 m at the left"].iter().any(|side| details.starts_with(side)), "{details}");
}
