//! What needs a crate of its own: rules in a manifest, editions, and errors after monomorphisation.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use gpu_math_test_project::{Folder, repository};

/// A workspace whose member `user` depends on gpu-math without std.
struct Fixture {
    root: Folder,
    edition: &'static str,
    /// Keeps cargo from taking one fixture for another in the target folder that they share.
    version: usize,
}

impl Fixture {
    fn new() -> Self {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        let version = COUNT.fetch_add(1, Ordering::Relaxed);
        let root = Folder::building_in(&Path::new(env!("CARGO_TARGET_TMPDIR")).join("crates"));
        root.lock("");
        let fixture = Self { root, edition: "2024", version };
        fixture.workspace_rules("").rules("");
        fixture
    }

    fn write(&self, file: &str, text: &str) -> &Self {
        self.root.write(file, text);
        self
    }

    fn workspace_rules(&self, rules: &str) -> &Self {
        let workspace = "[workspace]\nresolver = '3'\nmembers = ['user']";
        let table = "[workspace.metadata.gpu-math]\naudit = false";
        self.write("Cargo.toml", &format!("{workspace}\n{table}\n{rules}"))
    }

    fn rules(&self, rules: &str) -> &Self {
        self.write(
            "user/Cargo.toml",
            &self.manifest(&format!("[package.metadata.gpu-math]\n{rules}")),
        )
    }

    fn manifest(&self, rest: &str) -> String {
        let (runtime, Self { edition, version, .. }) = (repository().join("runtime"), self);
        format!(
            "[dependencies]\ngpu-math = {{ path = {runtime:?}, default-features = false }}\n\
             [package]\nname = 'user'\nversion = '0.0.{version}'\nedition = '{edition}'\n{rest}"
        )
    }

    /// The code starts on line 2.
    fn code(&self, code: &str) -> &Self {
        let header =
            "#![no_std] #![allow(dead_code)] extern crate gpu_math; use gpu_math::prelude::*;";
        self.write("user/src/lib.rs", &format!("{header}\n{code}"))
    }

    /// Each error and warning, with the source from its place to the end of that line.
    fn build(&self) -> Vec<(String, String)> {
        let output = self
            .root
            .cargo("build --offline --quiet --message-format=short")
            .env("CARGO_PROFILE_DEV_DEBUG", "false")
            .output()
            .unwrap();
        let log = String::from_utf8(output.stderr).unwrap();
        let source = self.root.read("user/src/lib.rs");
        let message = |text: &str| {
            let mut parts = text.strip_prefix("user/src/lib.rs:")?.splitn(3, ':');
            let mut number = || Some(parts.next()?.parse::<usize>().ok()? - 1);
            let place = source.lines().nth(number()?)?.get(number()?..)?;
            let message = parts.next().filter(|text| !text.starts_with(" note"))?;
            Some((place.to_owned(), message.to_owned()))
        };
        let messages = Vec::from_iter(log.lines().filter_map(message));
        assert!(output.status.success() || !messages.is_empty(), "{log}");
        messages
    }

    #[track_caller]
    fn passes(&self) {
        assert_eq!(self.build(), []);
    }

    /// There is one message, which starts at `token` and holds `text`.
    #[track_caller]
    fn fails(&self, token: &str, text: &str) {
        let messages = self.build();
        let is_expected =
            |place: &str, message: &str| place.starts_with(token) && message.contains(text);
        assert!(
            matches!(&messages[..], [(place, message)] if is_expected(place, message)),
            "{messages:#?}"
        );
    }
}

fn function(options: &str, body: &str) -> String {
    format!("#[gpu_math({options})]\nfn compute(x: f32) -> f32 {{ {body} }}")
}

#[test]
fn each_rule_refuses_only_what_it_names() {
    let rn = r#"rounding = "rn""#;
    let cases = [
        ("fast", r#"rounding = "rn", math = "fast""#, "x", r#""fast""#),
        ("fast", rn, "gpu_math::intrinsics::fast_sinf(x)", "fast_sinf"),
        ("fast", rn, "gpu_math::fast::sin::<Rn>(x)", "sin::"),
        ("ftz", r#"rounding = "rn", ftz"#, "x", "ftz"),
        ("contract", r#"rounding = "rn", contract"#, "x", "contract"),
        ("implicit-policy", "", "x", "#[gpu_math()]"),
        ("mixed-policy", rn, "round!(ru, x * x)", "ru,"),
        ("mixed-policy", rn, r#"#[gpu_math(rounding = "ru")] { x * x }"#, "gpu_math(r"),
        ("inexact-literal", rn, "x * 0.5 * 0.1 * lit!(0.3) * interval!(0.7f32).lo()", "0.1"),
    ];
    let fixture = Fixture::new();
    for (rule, options, body, token) in cases {
        fixture.code(&function(options, body)).rules(&format!("deny = [{rule:?}]"));
        fixture.fails(token, &format!("this crate's Cargo.toml denies `{rule}`; "));
        let others = Vec::from_iter(cases.iter().map(|case| case.0).filter(|&other| other != rule));
        fixture.rules(&format!("deny = {others:?}")).passes();
    }
}

#[test]
fn deep_needs_the_audit_and_can_be_denied() {
    let fixture = Fixture::new();
    fixture.code(&function(r#"rounding = "rd", deep"#, "x"));
    fixture.rules("workspace = false\naudit = false").fails("deep", "has `audit = false`");
    fixture.rules("workspace = false").fails("deep", "has no build script");
    let messages = fixture.rules("deny = ['deep']").build();
    assert!(messages.iter().any(|(_, text)| text.contains("denies `deep`")), "{messages:#?}");
}

#[test]
fn only_the_listed_modes_are_allowed() {
    let fixture = Fixture::new();
    fixture.rules("rounding = ['ru', 'rd']");
    fixture.code(&function(r#"rounding = "ru""#, "round!(rd, x * x)")).passes();
    let message = r#"does not allow "rz"; use one of ["ru", "rd"]"#;
    fixture.code(&function(r#"rounding = "rz""#, "x")).fails(r#""rz""#, message);
    fixture.code(&function(r#"rounding = "ru""#, "round!(rz, x * x)")).fails("rz,", message);
    fixture.code("fn square(x: f32) -> f32 { round!(rz, x * x) }").fails("rz,", message);
    fixture.code(&function("", "x")).fails("#[gpu_math", r#"does not allow "rn""#);
}

#[test]
fn a_policy_parameter_is_checked_once_it_is_known() {
    let generic = |options: &str, policy: &str| {
        format!(
            "#[gpu_math(policy = P, {options})]\nfn under<P: Policy>(x: f32) -> f32 {{ x / x }}\n\
             pub static USED: fn(f32) -> f32 = under::<{policy}>;"
        )
    };
    let (fixture, message) = (Fixture::new(), "Cargo.toml does not allow this policy");
    fixture.rules("rounding = ['rn', 'ru']\ndeny = ['ftz']");
    fixture.code(&generic("", "Ru")).passes();
    fixture.code(&generic("", "Rd")).fails("#[gpu_math", message);
    fixture.code(&generic("", "Ftz<Ru>")).fails("#[gpu_math", message);
    fixture.code(&generic(r#"math = "fast""#, "Rn")).passes();
    fixture
        .code(&generic(r#"math = "cuda""#, "Ru"))
        .fails("#[gpu_math", "needs a policy that rounds to nearest");
}

#[test]
fn rules_are_inherited_and_editing_them_rebuilds() {
    let fixture = Fixture::new();
    fixture.code(&function("ftz", "x")).passes();
    fixture.workspace_rules("deny = ['ftz']").fails("ftz", "denies `ftz`");
    fixture.rules("workspace = false\naudit = false").passes();
    fixture.rules("rounding = ['rn']").fails("ftz", "denies `ftz`");
    fixture.rules("deny = []").passes();
    fixture.workspace_rules("rounding = ['rz']").fails("#[gpu_math", "does not allow");
}

#[test]
fn rules_are_tracked_though_the_first_function_is_removed() {
    let fixture = Fixture::new();
    let removed = "#[gpu_math] #[test] fn removed() {}";
    fixture.code(&format!("{removed}\n{}", function("ftz", "x"))).passes();
    fixture.rules("deny = ['ftz']").fails("ftz", "denies `ftz`");
}

#[test]
fn a_mistake_in_the_rules_is_an_error() {
    let fixture = Fixture::new();
    fixture.code(&function("", "x * consts::pi()"));
    for (rules, message) in [
        (
            "denied = ['ftz']",
            "in `[package.metadata.gpu-math]` of Cargo.toml: unknown key `denied`",
        ),
        ("deny = ['flush']", r#"unknown rule "flush"; expected one of ["fast", "#),
        ("deny = 'ftz'", "`deny` takes a list of strings"),
        ("rounding = ['rp']", r#"did you mean "ru"?"#),
        ("rounding = []", "`rounding` allows no mode"),
        ("audit = 'no'", "`audit` must be `true` or `false`"),
        ("workspace = 'yes'", "`workspace` must be `true` or `false`"),
    ] {
        fixture.rules(rules).fails("#[gpu_math", message);
    }
    for (table, message) in [
        ("metadata.gpu_math.deny = ['ftz']", "the table's name is `gpu-math`"),
        ("metadata.gpu-math = 'strict'", "this must be a table"),
    ] {
        fixture.write("user/Cargo.toml", &fixture.manifest(table)).fails("#[gpu_math", message);
    }
    fixture
        .rules("")
        .workspace_rules("allow = []")
        .fails("#[gpu_math", "in `[workspace.metadata.gpu-math]`");
}

#[test]
fn a_manifest_saved_on_windows_keeps_its_rules() {
    let fixture = Fixture::new();
    let manifest = fixture.manifest("metadata = { gpu-math = { deny = [\n'ftz', # slow\n] } }");
    fixture.write("user/Cargo.toml", &format!("\u{feff}{}", manifest.replace('\n', "\r\n")));
    fixture.code(&function("ftz", "x")).fails("ftz", "denies `ftz`");
}

#[test]
fn every_edition_builds_without_std_and_without_warnings() {
    let code = r#"#[gpu_math(rounding = "rz", ftz, contract)]
        pub fn norm<F: gpu_math::Float>(v: &[F], pair: &mut (F, u8)) -> F {
            pair.0 += v.iter().map(|&x| x * x + x).sum::<F>();
            pair.1 |= pair.1 * pair.1;
            if pair.0 > F::ONE { F::sqrt(pair.0).sin() } else { round!(ru, -pair.0 / pair.0) }
        }
        #[gpu_math(rounding = "ru")]
        pub fn store(n: u64) -> gpu_math::f16 {
            gpu_math::f16::from_f32(math::expf(n as f32 * lit!(0.1)))
        }"#;
    for edition in ["2015", "2018", "2021", "2024"] {
        Fixture { edition, ..Fixture::new() }.rules("").code(code).passes();
    }
}
