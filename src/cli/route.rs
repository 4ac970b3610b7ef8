//! `route`.

use std::path::Path;

use itertools::Itertools;

use super::{Failure, Outcome, Ran, find, print, say};
use crate::check::Inspection;
use crate::check::way::{Ways, calls_of, way_out};
use crate::format;
use crate::model::UnitId;
use crate::report::route_json;

pub(super) fn route(path: &Path, unit: UnitId, port: Option<&str>) -> Ran {
    let inspection = Inspection::new(format::read_plan(path)?);
    let plan = inspection.plan();
    let placement = plan.unit(unit).ok_or_else(|| Failure::WrongCall(format!("the plan has no unit {unit}")))?;
    let port = port.map(|id| find("port", id, plan.ports.iter().map(|port| &port.id))).transpose()?;
    let calls = calls_of(&inspection, placement.unit.lot);
    let port = match calls[..] {
        [] => return Err(Failure::WrongCall("the ship has no ramps, so there is no way to find".into())),
        [None] => None,
        _ if calls.contains(&port) => port,
        _ => {
            let ids = calls.iter().flatten().map(|&port| &plan.ports[port].id).join(" and ");
            return Err(Failure::WrongCall(format!("unit {unit} is driven only at {ids}; name one with --port")));
        }
    };
    let route = way_out(&inspection, &Ways::default(), placement, port);
    print(&route_json(plan, &route))?;
    let Some(blockage) = &route.blockage else { return Ok(Outcome::AllWell) };
    say(format_args!("Unit {unit} is blocked: {}.", blockage.describe(plan)));
    Ok(Outcome::WorkRemains)
}
