(** What a certificate's claims say. With the definitions of the two limits, this is all that a referee must read. *)

From Coq Require Import Reals QArith List.
From Exactbound Require Import Binomial.
Import ListNotations.
Open Scope R_scope.

(** The number coefficient * base ^ exponent. A decimal or a fraction stands for itself. *)
Record number := scaled { coefficient : Q; base : Z; exponent : Z }.
Coercion plain (q : Q) : number := scaled q 1 0.
Definition real (n : number) : R := Q2R (coefficient n) * powerRZ (IZR (base n)) (exponent n).
Bind Scope Q_scope with number.

(** The classifier's prior probability, for Occam's razor. The test set bound is the case of a prior of 1. *)
Inductive weight := Holdout | Prior (p : number) | Bits (b : Q) | Nats (n : Q).

Definition probability (w : weight) : R :=
  match w with
  | Holdout => 1
  | Prior p => real p
  | Bits b => Rpower 2 (- Q2R b)
  | Nats n => exp (- Q2R n)
  end.

Inductive direction := Upper | Lower.

Record claim := {
  side : direction; value : number; examples : Z; fewest : Z; most : Z; delta : number; share : Q; prior : weight
}.

Definition level (c : claim) : R := real (delta c) * Q2R (share c) * probability (prior c).

(** The value is on the safe side of its limit, for every count of errors from the fewest to the most. *)
Definition safe (c : claim) : Prop :=
  (0 <= fewest c <= most c /\ most c <= examples c)%Z /\
  forall k m : nat, (fewest c <= Z.of_nat k <= most c)%Z -> Z.of_nat m = examples c ->
    match side c with
    | Upper => upper k m (level c) <= real (value c)
    | Lower => real (value c) <= lower k m (level c)
    end.

(** A value bounds an error. A table may print it in another form. *)
Inductive form := ErrorPercent | Accuracy | AccuracyPercent.

Definition printed (c : claim) (f : form) (digits : number) : Prop :=
  real digits = match f with
                | ErrorPercent => 100 * real (value c)
                | Accuracy => 1 - real (value c)
                | AccuracyPercent => 100 * (1 - real (value c))
                end.

(** These shares of delta are positive, and add up to at most 1. *)
Definition affordable (shares : list Q) : Prop := (Forall (Qlt 0) shares /\ fold_right Qplus 0 shares <= 1)%Q.
