(** The words in which Theorems.v is written. Binomial.v defines the rest: [choose], [cdf], [upper] and [lower]. *)

From Coq Require Import Reals List.
Import ListNotations.
Open Scope R_scope.

(** * Probability *)

Fixpoint sum {A} (xs : list A) (f : A -> R) : R :=
  match xs with
  | [] => 0
  | x :: rest => f x + sum rest f
  end.

(** [total n f] is f 0 + ... + f (n - 1). *)
Notation total n := (sum (seq 0 n)).

(** A finite distribution lists its outcomes, each with its weight. *)
Definition distribution (A : Type) := list (A * R).

Definition is_distribution {A} (D : distribution A) : Prop := (forall o, In o D -> 0 <= snd o) /\ sum D snd = 1.

(** The mean of f over one draw from D. *)
Definition expect {A} (D : distribution A) (f : A -> R) : R := sum D (fun o => snd o * f (fst o)).

(** The mean of f over a sample of m independent draws from D. *)
Fixpoint expect_sample {A} (D : distribution A) (m : nat) (f : list A -> R) : R :=
  match m with
  | O => f []
  | S m => expect D (fun first => expect_sample D m (fun rest => f (first :: rest)))
  end.

(** 1 if E holds and 0 if not. The test is an axiom of the real numbers, so it adds no assumption. *)
Definition indicator (E : Prop) : R := if ClassicalDedekindReals.sig_not_dec E then 1 else 0.

(** The chance that a sample of m independent draws from D has the property E. *)
Definition chance {A} (D : distribution A) (m : nat) (E : list A -> Prop) : R :=
  expect_sample D m (fun s => indicator (E s)).

(** * Classifiers *)

(** An example is an input and its label. *)
Definition example (X : Type) := (X * bool)%type.

Definition classifier (X : Type) := X -> bool.

Definition wrong {X} (c : classifier X) (z : example X) : bool := xorb (c (fst z)) (snd z).

(** Definition 2.2. *)
Definition true_error {X} (D : distribution (example X)) (c : classifier X) : R :=
  expect D (fun z => if wrong c z then 1 else 0).

(** The number of errors on a sample: m times the empirical error of Definition 2.3. *)
Definition errors {X} (c : classifier X) (s : list (example X)) : nat := length (filter (wrong c) s).

(** Weights on the classifiers numbered 0 to n - 1. A prior may leave some mass unused. *)
Definition is_prior (n : nat) (P : nat -> R) : Prop := (forall i, (i < n)%nat -> 0 <= P i) /\ total n P <= 1.

(** A posterior has no mass where the prior has none. Otherwise KL is infinite, and a bound on it says nothing. *)
Definition is_posterior (n : nat) (P Q : nat -> R) : Prop :=
  (forall i, (i < n)%nat -> 0 <= Q i /\ (P i = 0 -> Q i = 0)) /\ total n Q = 1.

(** * Divergences

    Coq's division and logarithm give a real number everywhere. So 0 * ln 0 is 0, as it should be, but these formulas
    are wrong where the divergence is infinite. [is_posterior] and [kl_at_most] rule those places out. *)

Definition KL (n : nat) (Q P : nat -> R) : R := total n (fun i => Q i * ln (Q i / P i)).

Definition kl (q p : R) : R := q * ln (q / p) + (1 - q) * ln ((1 - q) / (1 - p)).

(** The divergence between coins of bias q and p is finite, and at most b. *)
Definition kl_at_most (q p b : R) : Prop := (p = 0 -> q = 0) /\ (p = 1 -> q = 1) /\ kl q p <= b.

(** * Subsets of a sample *)

(** The members of s at the positions that are marked true. *)
Fixpoint kept {A} (marks : list bool) (s : list A) : list A :=
  match marks, s with
  | true :: marks, z :: s => z :: kept marks s
  | false :: marks, _ :: s => kept marks s
  | _, _ => []
  end.

Definition left_out {A} (marks : list bool) (s : list A) : list A := kept (map negb marks) s.
