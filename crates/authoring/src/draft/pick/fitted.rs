//! How much each feature counts. `bench/fit_picks.py` writes this file.

use super::features::Feature;

pub(super) fn weight(feature: Feature) -> f64 {
    match feature {
        Feature::LargeThing => 1.18,
        Feature::EverydayThing => 1.30,
        Feature::ElaborateThing => 0.35,
        Feature::CompoundName => -0.69,
        Feature::Housekeeping => -0.78,
        Feature::MainBranch => 1.13,
        Feature::MainParents => 0.87,
        Feature::Discussion => 1.39,
        Feature::FindsOrCreates => 0.94,
        Feature::Finds => -0.33,
        Feature::CreatesWork => 0.31,
        Feature::GetsWork => 0.48,
        Feature::EverydayVerb => 0.87,
        Feature::SideAction => -0.51,
        Feature::ChangesSurroundings => -0.44,
        Feature::SuppliesIds => 1.32,
        Feature::ManyInputs => 0.39,
        Feature::Repeats => -1.00,
        Feature::Resembles => -0.83,
    }
}
