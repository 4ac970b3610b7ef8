//! The estimate, against figures worked by hand.

use std::sync::Arc;

use deckplan::check::{Estimate, Inspection, check, departures};
use deckplan::fill::{Aim, NoRoom, StowOptions, stow_all};
use deckplan::format::{self, samples};
use deckplan::geometry::Pose;
use deckplan::import::tables;
use deckplan::model::{Deck, Lot, Mass, Plan, Port, PortIndex, Stability, Tank};
use deckplan::progress::Progress;
use deckplan::wording::rounded;
use fastrand::Rng;

use crate::support::driver::Driver;
use crate::support::generate::Booking;
use crate::support::*;

/// `pctc-6500`'s table and lightship, with 2,500 t of stores at 4 m and one tank at 2.5 m. Her one deck is at 20 m, and
/// on it is a unit of so many tonnes from A to B, with its centre 2 m higher.
fn laden(tonnes: f64, at: (f64, f64)) -> Plan {
    let cargo =
        Lot { weight: Some(tonnes), vcg: Some(2.0), load: Some("A".into()), discharge: Some("B".into()), ..car() };
    let mut plan = plan_on(Deck { floor: Some(20.0), ..Deck::new("1", rectangle(0.0, -16.0, 200.0, 32.0)) }, [cargo]);
    let tanks = vec![Tank { id: "DB".into(), capacity: 4_000.0, z: 2.5 }];
    Arc::make_mut(&mut plan.ship).stability =
        Some(Stability { tanks, ..samples::ship("pctc-6500").unwrap().stability.unwrap() });
    let stores = Some(Mass { weight: 2_500.0, x: 60.0, y: 0.0, z: 4.0 });
    plan.ports = Arc::new(vec![Port { stores, ..Port::new("A") }, Port::new("B")].into());
    plan.place(DeckIndex(0), LotIndex(0), [Pose::new(at.0, at.1, 0.0)]);
    plan
}

fn tables_mut(plan: &mut Plan) -> &mut Stability {
    Arc::make_mut(&mut plan.ship).stability.as_mut().unwrap()
}

fn leaving(plan: &Plan, port: usize) -> Estimate {
    departures(&Inspection::new(plan.clone()))[port].estimate.unwrap()
}

#[test]
fn nine_thousand_tonnes_at_22_m_with_four_thousand_of_ballast_give_a_gm_of_2_2() {
    let mut plan = laden(9_000.0, (100.0, 0.0));
    // So high a least GM that all of the ballast is not enough.
    tables_mut(&mut plan).hydrostatics.iter_mut().for_each(|row| row.least_gm = 2.5);
    // KG = 466,000 / 31,500 = 14.7937, and KM = 17.06 - 0.13 × 2,169 / 5,238 = 17.0062.
    let estimate = leaving(&plan, 0);
    assert_eq!((estimate.ballast, estimate.displacement, rounded(estimate.gm, 3)), (4_000.0, 31_500.0, 2.213));
}

#[test]
fn ballast_draught_list_and_trim_agree_with_sums_by_hand() {
    let mut plan = laden(9_000.0, (100.0, 0.1));
    Arc::make_mut(&mut plan.ports)[PortIndex(0)].free_surface = Some(3_000.0);
    // With 2,420 t, GM = 17.0454 - (456,000 + 6,050 + 3,000) / 29,920 = 1.5023. With 2,410 t it is 1.4982.
    let estimate = leaving(&plan, 0);
    assert_eq!((estimate.ballast, rounded(estimate.gm, 3), rounded(estimate.draught, 3)), (2_420.0, 1.502, 8.112));
    // tan = 900 / 29,920 / 1.5023. LCB = 91.876 and MCT = 572.8: (2,426,000 - 27,500 × 91.876) / 57,281.
    assert_eq!((rounded(estimate.list.unwrap(), 2), rounded(estimate.trim.unwrap(), 2)), (1.15, -1.76));
    // The stores hold until a port gives others.
    assert_eq!((leaving(&plan, 1).displacement, leaving(&plan, 1).ballast), (18_500.0, 0.0));
}

#[test]
fn the_lowest_tanks_are_filled_first_and_a_light_ship_is_brought_within_her_table() {
    let mut plan = laden(100.0, (100.0, 0.0));
    let tables = tables_mut(&mut plan);
    tables.hydrostatics.remove(0);
    tables.tanks = [("High", 9.0), ("Low", 1.0)].map(|(id, z)| Tank { id: id.into(), capacity: 1_000.0, z }).into();
    // 19,808 - 18,600 = 1,208.
    let estimate = leaving(&plan, 0);
    let kg = (248_000.0 + 10_000.0 + 2_200.0 + 1_000.0 + 210.0 * 9.0) / 19_810.0;
    assert_eq!((estimate.ballast, rounded(estimate.kg, 6)), (1_210.0, rounded(kg, 6)));
}

#[test]
fn the_finding_says_how_much_must_come_off_and_that_is_enough() {
    let mut plan = laden(9_000.0, (100.0, 0.0));
    deck_mut(&mut plan).floor = Some(26.0);
    let verdict = check(&plan);
    let details = verdict.findings[0].details(&plan);
    assert_eq!((verdict.findings.len(), verdict.findings[0].port), (1, Some(PortIndex(0))));
    let tonnes: f64 =
        details.split("about ").nth(1).unwrap().split(" t").next().unwrap().replace(',', "").parse().unwrap();
    for (off, is_enough) in [(tonnes, true), (tonnes - 20.0, false)] {
        lot_mut(&mut plan, 0).weight = Some(9_000.0 - off);
        assert_eq!(check(&plan).is_clear(), is_enough, "{details}");
    }
    plan.waivers = Arc::new(vec![check(&plan).findings[0].waiver(&plan, "The ship agrees".into())]);
    assert!(check(&parse_plan(&format::plan_text(&plan))).is_clear());
}

#[test]
fn cargo_with_no_weight_or_centre_and_a_ship_with_no_tables_are_not_checked() {
    let changes: [fn(&mut Plan); 4] = [
        |plan| lot_mut(plan, 0).weight = None,
        |plan| lot_mut(plan, 0).vcg = None,
        |plan| deck_mut(plan).floor = None,
        |plan| Arc::make_mut(&mut plan.ship).stability = None,
    ];
    let is_checked = |plan: &Plan| check(plan).unchecked_rules().all(|rule| rule != Rule::Stability);
    for change in changes {
        let mut plan = laden(100.0, (100.0, 0.0));
        assert!(is_checked(&plan));
        change(&mut plan);
        assert!(!is_checked(&plan) && departures(&Inspection::new(plan))[0].estimate.is_none());
    }
}

#[test]
fn moving_the_first_load_port_to_last_changes_what_each_departure_carries() {
    let mut plan = laden(9_000.0, (100.0, 0.0));
    let ports = |ids: [&str; 3]| ids.map(|id| (Some(id.to_owned()), Port::new(id))).to_vec();
    plan.set_ports(ports(["A", "C", "B"])).unwrap();
    let light = plan.add_lot(Lot {
        id: "light".into(),
        weight: Some(500.0),
        load: Some("C".into()),
        ..plan.lots[LotIndex(0)].clone()
    });
    plan.place(DeckIndex(0), light, [Pose::new(50.0, 0.0, 0.0)]);
    let without_ballast =
        |plan: &Plan| [0, 1].map(|port| leaving(plan, port).displacement - leaving(plan, port).ballast);
    let (before, both_aboard) = (without_ballast(&plan), leaving(&plan, 1));

    plan.set_ports(ports(["C", "A", "B"])).unwrap();
    assert_eq!([before, without_ballast(&plan)], [[27_500.0, 28_000.0], [19_000.0, 28_000.0]]);
    assert_eq!((leaving(&plan, 0).ballast, leaving(&plan, 1).ballast), (0.0, both_aboard.ballast));
}

/// Cars for a ship with no ballast.
fn tender_voyage(lightship_z: f64) -> Plan {
    let mut plan =
        generate::voyage(&mut Rng::with_seed(4), samples::ship("pctc-6500").unwrap(), Booking::cars_alone(0.35));
    let tables = tables_mut(&mut plan);
    (tables.lightship.z, tables.tanks) = (lightship_z, Vec::new());
    plan
}

#[test]
fn stow_all_keeps_her_upright_and_leaves_cargo_ashore_only_if_it_must() {
    let stow = |plan: Plan| {
        stow_all(
            &Inspection::new(plan),
            &StowOptions { aim: Aim::ShortWays, ..StowOptions::default() },
            &Progress::default(),
        )
        .unwrap()
    };
    let tender = tender_voyage(17.1);
    let mut heedless = tender.clone();
    Arc::make_mut(&mut heedless.ship).stability = None;
    let heedless = Plan { ship: tender.ship.clone(), ..stow(heedless).plan };
    assert!(findings(&heedless).contains(&(Rule::Stability, vec![])));
    let stowage = stow(tender);
    assert_eq!((stowage.left, findings(&stowage.plan)), (vec![], vec![]));

    let mut overloaded = tender_voyage(15.5);
    tables_mut(&mut overloaded).hydrostatics.truncate(2);
    let stowage = stow(overloaded);
    assert!(stowage.placed > 500 && findings(&stowage.plan).is_empty());
    assert!(!stowage.left.is_empty() && stowage.left.iter().all(|left| matches!(left.why, NoRoom::Unstable(_))));
}

#[test]
fn a_table_reads_the_same_however_it_is_typed_or_pasted() {
    let rows = samples::ship("pctc-6500").unwrap().stability.unwrap().hydrostatics[1..3].to_vec();
    for text in [
        "19808 6 18.17 2.6 93.5 414\n24411 7 17.43 1.9 92.9 477",
        "19808,6,18.17,2.6,93.5,414\r\n\r\n24411,7,17.43,1.9,92.9,477\r\n",
        "Hull 12\nDRAFT\tDispl. (t)\tTPC\tKM\tMCT\tLCB\tMin GM\nm\tt\t\tm\n6.0\t19,808\t45\t18.17\t414\t93.5\t2.6\n7.0\t24,411\t47\t17.43\t477\t92.9\t1.9",
        "19.808;6;18,17;2,6;93,5;414\n24.411;7;17,43;1,9;92,9;477",
        "Displacement Draught KM Least GM LCB MCT\n19808 6 18,17 2,6 93,5 414\n24411 7 17,43 1,9 92,9 477",
        &tables::hydrostatics_text(&rows),
    ] {
        assert_eq!(tables::hydrostatics(text).as_ref(), Ok(&rows), "{text}");
    }
    let tanks = [Tank { id: "DB 1".into(), capacity: 1_100.0, z: 1.4 }];
    for text in ["DB 1 1100 1.4", "DB 1,1100,1.4", "Tank\tVCG\tCapacity\nDB 1\t1.4\t1,100", &tables::tanks_text(&tanks)]
    {
        assert_eq!(tables::tanks(text).as_deref(), Ok(&tanks[..]), "{text}");
    }
}

#[test]
fn a_table_that_cannot_be_right_is_refused_by_its_row() {
    for (text, cause) in [
        ("19808 6 18.17 2.6\n19000 7 17.43 1.9", "line 2: displacement and draught must both be greater"),
        ("19808 6 2.6 18.17", "line 1: KM must be more than half the draught"),
        ("19808 6 18.17 2.6\n\n24411 seven 17.43 1.9", "line 3: Draught: \"seven\" is not a number"),
        ("6 19808 18.17 2.6", "line 1: Displacement: 6 is out of range"),
        ("Displacement;Draught;KM\n19808;6;18.17", "line 1: no column is headed Least GM"),
    ] {
        let error = tables::hydrostatics(text).unwrap_err().to_string();
        assert!(error.starts_with(cause), "{error}");
    }
}

#[test]
fn the_chart_follows_the_tables_and_the_stores() {
    let mut window = Driver::on(laden(9_000.0, (100.0, 0.0)));
    window.expect("Stability leaving A: Ballast kt 2.2");
    window
        .command("stability tables")
        .fill_in("Ballast tanks", "DB 1000 2.5")
        .press("Apply")
        .expect("must come off deck 1");
    window.command("stability and stores").fill_in("Stores at A", "5,000").enter().escape().expect("No findings");
}
