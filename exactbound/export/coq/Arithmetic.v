(** The two arithmetics of the checker: intervals of floats, and exact fractions for ties. *)

From Coq Require Import Reals QArith Qreals Lra.
From Bignums Require BigQ.
From Interval Require Specific_bigint Specific_ops Float_full Interval Xreal.
Open Scope R_scope.

(** Elements that stand for real numbers. A comparison answers false when it cannot tell. *)
Record arithmetic := {
  element :> Type;
  holds : element -> R -> Prop;
  whole : Z -> element;
  add : element -> element -> element;
  subtract : element -> element -> element;
  multiply : element -> element -> element;
  divide : element -> element -> element;
  power : element -> Z -> element;
  less : element -> element -> bool;
  at_most : element -> element -> bool;
  whole_holds : forall n, holds (whole n) (IZR n);
  add_holds : forall a b x y, holds a x -> holds b y -> holds (add a b) (x + y);
  subtract_holds : forall a b x y, holds a x -> holds b y -> holds (subtract a b) (x - y);
  multiply_holds : forall a b x y, holds a x -> holds b y -> holds (multiply a b) (x * y);
  divide_holds : forall a b x y, holds a x -> holds b y -> holds (divide a b) (x / y);
  power_holds : forall a x n, holds a x -> holds (power a n) (powerRZ x n);
  less_holds : forall a b x y, less a b = true -> holds a x -> holds b y -> x < y;
  at_most_holds : forall a b x y, at_most a b = true -> holds a x -> holds b y -> x <= y;
}.

Module Intervals.
  Import Xreal.
  Module F := Specific_ops.SpecificFloat Specific_bigint.BigIntRadix2.
  Module I := Float_full.FloatIntervalFull F.

  Definition encloses (a : I.type) (x : R) : Prop := Interval.contains (I.convert a) (Xreal x).

  (** Where the library finds no value, its interval holds every number. *)
  Lemma encloses_if_defined a x y : Interval.contains (I.convert a) y -> y = Xnan \/ y = Xreal x -> encloses a x.
  Proof. unfold encloses. intros H [-> | ->]; [now destruct (I.convert a) | easy]. Qed.

  (** The library adds exactly before it rounds, so 1 + 2^-1000000 would take a million bits. A term that is far
      smaller than the other is first replaced by an interval about 0 that holds it. *)
  Definition coarsen (bits : positive) (term other : I.type) : I.type :=
    match F.cmp (I.upper other) F.zero with
    | Xlt | Xgt =>
        let radius := F.scale (F.fromZ 1) (F.ZtoS (F.StoZ (F.mag (I.upper other)) - 2 * Z.pos bits)) in
        let negligible := I.bnd (F.neg radius) radius in
        if I.subset term negligible then negligible else term
    | _ => term
    end.

  Lemma coarsen_encloses bits a b x : encloses a x -> encloses (coarsen bits a b) x.
  Proof.
    intro H. unfold coarsen. destruct F.cmp; try exact H; cbv zeta; destruct I.subset eqn:E; try exact H;
      exact (I.subset_correct _ _ _ H E).
  Qed.

  Definition plus bits a b := I.add (F.PtoP bits) (coarsen bits a b) (coarsen bits b a).
  Definition minus bits a b := plus bits a (I.neg b).

  Lemma plus_encloses bits a b x y : encloses a x -> encloses b y -> encloses (plus bits a b) (x + y).
  Proof. intros. apply (I.add_correct _ _ _ (Xreal x) (Xreal y)); now apply coarsen_encloses. Qed.

  Lemma minus_encloses bits a b x y : encloses a x -> encloses b y -> encloses (minus bits a b) (x - y).
  Proof. intros Ha Hb. exact (plus_encloses bits _ _ x (- y) Ha (I.neg_correct _ _ Hb)). Qed.

  Definition of_bits (bits : positive) : arithmetic.
  Proof.
    refine (let prec := F.PtoP bits in {|
      holds := encloses; whole := I.fromZ prec; power := I.power_int prec;
      add := plus bits; subtract := minus bits; multiply := I.mul prec; divide := I.div prec;
      less a b := match I.sign_strict (minus bits b a) with Xgt => true | _ => false end;
      at_most a b := match I.sign_large (minus bits b a) with Xgt | Xeq => true | _ => false end;
      add_holds := plus_encloses bits; subtract_holds := minus_encloses bits |}).
    - abstract apply I.fromZ_correct.
    - abstract (intros a b x y; exact (I.mul_correct prec a b (Xreal x) (Xreal y))).
    - abstract (intros a b x y Ha Hb; apply (encloses_if_defined _ _ _ (I.div_correct prec _ _ _ _ Ha Hb));
        simpl; unfold Xdiv'; destruct is_zero; auto).
    - abstract (intros a x n Ha; apply (encloses_if_defined _ _ _ (I.power_int_correct prec n _ _ Ha));
        destruct n; simpl; auto; destruct is_zero; auto).
    - abstract (intros a b x y H Ha Hb; pose proof (I.sign_strict_correct (minus bits b a)) as S;
        destruct I.sign_strict; try discriminate; destruct (S _ (minus_encloses bits _ _ _ _ Hb Ha)); simpl in *; lra).
    - abstract (intros a b x y H Ha Hb; pose proof (I.sign_large_correct (minus bits b a)) as S;
        destruct I.sign_large; try discriminate; specialize (S _ (minus_encloses bits _ _ _ _ Hb Ha));
        [injection S | destruct S; simpl in *]; lra).
  Defined.

  Definition exponential bits (a : of_bits bits) : of_bits bits := I.exp (F.PtoP bits) a.
  Definition logarithm bits (a : of_bits bits) : of_bits bits := I.ln (F.PtoP bits) a.

  Lemma exponential_holds bits a x : holds (of_bits bits) a x -> holds (of_bits bits) (exponential bits a) (exp x).
  Proof. exact (I.exp_correct _ a (Xreal x)). Qed.

  Lemma logarithm_holds bits a x : holds (of_bits bits) a x -> holds (of_bits bits) (logarithm bits a) (ln x).
  Proof.
    intro H. apply (encloses_if_defined (I.ln (F.PtoP bits) a) (ln x) (Xln (Xreal x))).
    - exact (I.ln_correct (F.PtoP bits) a (Xreal x) H).
    - simpl. unfold Xln'. destruct is_positive; auto.
  Qed.
End Intervals.

Module Rationals.
  Import BigQ.

  Lemma inverse q : Q2R (/ q) = / Q2R q.
  Proof.
    destruct (Qeq_dec q 0) as [E | E]; [| now apply Q2R_inv].
    rewrite (Qeq_eqR (/ q) 0), (Qeq_eqR q 0), RMicromega.Q2R_0, Rinv_0; now rewrite ?E.
  Qed.

  Lemma raised q n : Q2R (q ^ n) = powerRZ (Q2R q) n.
  Proof.
    assert (P : forall n, Q2R (q ^ Z.pos n) = powerRZ (Q2R q) (Z.pos n)).
    { intro. apply RMicromega.Q2RpowerRZ. now right. }
    destruct n; [apply RMicromega.Q2R_1 | apply P |]. simpl. rewrite inverse. f_equal. apply P.
  Qed.

  Definition exact_fractions : arithmetic.
  Proof.
    refine {|
      holds (a : bigQ) x := Q2R (BigQ.to_Q a) = x; whole := BigQ.of_Z; power := BigQ.power;
      add := BigQ.add; subtract := BigQ.sub; multiply := BigQ.mul; divide := BigQ.div;
      less a b := match BigQ.compare a b with Lt => true | _ => false end;
      at_most a b := match BigQ.compare a b with Gt => false | _ => true end |}.
    - abstract (intro n; simpl; rewrite BigZ.BigZ.spec_of_Z; unfold Q2R; simpl; field).
    - abstract (intros a b x y <- <-; rewrite <- Q2R_plus; apply Qeq_eqR, BigQ.spec_add).
    - abstract (intros a b x y <- <-; rewrite <- Q2R_minus; apply Qeq_eqR, BigQ.spec_sub).
    - abstract (intros a b x y <- <-; rewrite <- Q2R_mult; apply Qeq_eqR, BigQ.spec_mul).
    - abstract (intros a b x y <- <-; unfold Rdiv; rewrite <- inverse, <- Q2R_mult; apply Qeq_eqR, BigQ.spec_div).
    - abstract (intros a x n <-; rewrite <- raised; apply Qeq_eqR, BigQ.spec_power).
    - abstract (intros a b x y H <- <-; apply Qlt_Rlt, Qlt_alt;
        rewrite <- BigQ.spec_compare; now destruct BigQ.compare).
    - abstract (intros a b x y H <- <-; apply Qle_Rle, Qle_alt;
        rewrite <- BigQ.spec_compare; now destruct BigQ.compare).
  Defined.
End Rationals.
