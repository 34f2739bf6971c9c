(** A program that decides claims, and the proof that it accepts only true ones. *)

From Coq Require Import Reals QArith Qreals List Lra Lia Bool.
From Exactbound Require Import Binomial Claims Sums Arithmetic.
Import Intervals Rationals.
Open Scope R_scope.

Section AnyArithmetic.
  Variable A : arithmetic.
  Let one := whole A 1.

  Definition of_fraction (q : Q) : A := divide A (whole A (Qnum q)) (whole A (QDen q)).
  Definition of_number (n : number) : A :=
    multiply A (of_fraction (coefficient n)) (power A (whole A (base n)) (exponent n)).
  Definition ratio_at (k m : Z) (odds : A) : A := divide A (multiply A (whole A (k + 1)) odds) (whole A (m - k)).

  Definition horner_step (m : Z) (odds : A) '(k, x) := ((k + 1)%Z, add A one (multiply A x (ratio_at k m odds))).
  Definition horner (x j m : Z) (odds : A) (n : N) : A := snd (N.iter n (horner_step m odds) (j, whole A x)).

  (** Is the chance of k errors or fewer at most d? It sums that many terms below k and above k + 1. Here q is 1 - p. *)
  Definition tail_at_most (k m : Z) (p q d : A) (below above : N) : bool :=
    let low := (k - Z.of_N below)%Z in
    let high := (m - k - 1 - Z.of_N above)%Z in
    let odds := divide A q p in
    let ours := multiply A (horner (low + 1) low m odds below) (ratio_at k m odds) in
    let theirs := horner 1 high m (divide A p q) above in
    (0 <=? low)%Z && (0 <=? high)%Z && less A (whole A 0) p && less A (whole A 0) q && less A (whole A 0) d
    && at_most A (whole A low) (multiply A (whole A (m + 1)) p)
    && at_most A (multiply A ours (subtract A one d)) (multiply A d theirs).

  Definition limit_at_most (k m : Z) (p q d : A) (below above : N) : bool :=
    if at_most A one d then (k <? m)%Z && at_most A (whole A 0) p else tail_at_most k m p q d below above.

  (** A lower bound on the errors is an upper bound on the successes. *)
  Definition decide (weigh : weight -> option A) (below above : N) (c : claim) : bool :=
    let v := of_number (value c) in
    let k := match side c with Upper => most c | Lower => (examples c - fewest c)%Z end in
    let p := match side c with Upper => v | Lower => subtract A one v end in
    let q := match side c with Upper => subtract A one v | Lower => v end in
    if at_most A q (whole A 0) then true
    else match weigh (prior c) with
         | Some w => let d := multiply A (multiply A (of_number (delta c)) (of_fraction (share c))) w in
                     limit_at_most k (examples c) p q d below above
         | None => false
         end.

  Ltac follow :=
    repeat first [ eassumption | apply whole_holds | apply add_holds | apply subtract_holds | apply multiply_holds
                 | apply divide_holds | apply power_holds ].

  Lemma of_fraction_holds q : holds A (of_fraction q) (Q2R q).
  Proof. apply divide_holds; apply whole_holds. Qed.

  Lemma of_number_holds n : holds A (of_number n) (real n).
  Proof. apply multiply_holds; [apply of_fraction_holds | apply power_holds, whole_holds]. Qed.

  Lemma ratio_at_holds k m a odds : holds A a odds -> holds A (ratio_at k m a) (ratio (IZR k) (IZR m) odds).
  Proof. intro. unfold ratio. rewrite <- plus_IZR, <- minus_IZR. follow. Qed.

  Lemma horner_holds x j m a odds n :
    holds A a odds -> holds A (horner x j m a n) (climb (IZR x) (IZR j) (IZR m) odds (N.to_nat n)).
  Proof.
    intro H. unfold horner. rewrite Nnat.N2Nat.inj_iter. generalize (N.to_nat n). clear n. intro n.
    set (run := fun n => Nat.iter n (horner_step m a) (j, whole A x)). fold (run n).
    enough (IZR (fst (run n)) = IZR j + INR n /\ holds A (snd (run n)) (climb (IZR x) (IZR j) (IZR m) odds n)) by easy.
    induction n as [| n [E IH]]; [split; [simpl; ring | apply whole_holds] |].
    change (run (S n)) with (horner_step m a (run n)). destruct (run n) as [k y]. rewrite S_INR. simpl in *.
    split; [rewrite plus_IZR; lra |]. rewrite <- E. pose proof (ratio_at_holds k m a odds H). follow.
  Qed.

  Lemma tail_at_most_is_right k m a b c p d below above :
    holds A a p -> holds A b (1 - p) -> holds A c d ->
    tail_at_most (Z.of_nat k) (Z.of_nat m) a b c below above = true -> upper k m d <= p.
  Proof.
    intros Ha Hb Hc. unfold tail_at_most. rewrite !andb_true_iff, !Z.leb_le.
    intros [[[[[[low high] Hp] Hq] Hd] rising] H].
    apply (less_holds A _ _ 0 p) in Hp; follow. apply (less_holds A _ _ 0 (1 - p)) in Hq; follow.
    apply (less_holds A _ _ 0 d) in Hd; follow.
    set (i := (k - N.to_nat below)%nat). set (j := (m - k - 1 - N.to_nat above)%nat).
    replace (Z.of_nat k - Z.of_N below)%Z with (Z.of_nat i) in H, rising by lia.
    replace (Z.of_nat m - Z.of_nat k - 1 - Z.of_N above)%Z with (Z.of_nat j) in H by lia.
    eapply at_most_holds in rising; [| apply whole_holds | apply multiply_holds; [apply whole_holds | exact Ha]].
    pose proof (divide_holds A _ _ _ _ Hb Ha) as odds. pose proof (divide_holds A _ _ _ _ Ha Hb) as inverse.
    eapply at_most_holds in H.
    2: apply multiply_holds; [apply multiply_holds; [apply horner_holds, odds | apply ratio_at_holds, odds] |].
    2: apply subtract_holds; [apply whole_holds | exact Hc].
    2: apply multiply_holds; [exact Hc | apply horner_holds, inverse].
    rewrite plus_IZR in H, rising. rewrite <- !INR_IZR_INZ in H. rewrite <- !INR_IZR_INZ in rising.
    apply upper_at_most; [lia | lra |].
    eapply (tail_from_odds k (j + N.to_nat above)); [lra | lra | lia | | | exact H].
    - replace k with (i + N.to_nat below)%nat by lia. apply climb_above; lra || lia.
    - replace (p / (1 - p)) with ((1 - (1 - p)) / (1 - p)) by (f_equal; ring). apply climb_below; lra || lia.
  Qed.

  Lemma limit_at_most_is_right k m a b c p d below above :
    holds A a p -> holds A b (1 - p) -> holds A c d ->
    limit_at_most (Z.of_nat k) (Z.of_nat m) a b c below above = true -> upper k m d <= p.
  Proof.
    intros Ha Hb Hc. unfold limit_at_most. destruct (at_most A one c) eqn:Hd; [| now apply tail_at_most_is_right].
    intros [Hk Hp]%andb_true_iff. apply (at_most_holds A _ _ 1 d) in Hd; follow.
    apply (at_most_holds A _ _ 0 p) in Hp; follow. apply Rle_trans with 0; [| easy].
    apply upper_at_most; [lia | lra |]. pose proof (cdf_at_most_1 k m 0). lra.
  Qed.

  Lemma decide_is_right weigh below above c :
    (forall w a, weigh w = Some a -> holds A a (probability w)) ->
    (0 <= fewest c <= most c /\ most c <= examples c)%Z -> decide weigh below above c = true -> safe c.
  Proof.
    intros weighs counts H. split; [easy |]. intros k m Hk Hm. unfold decide in H.
    pose proof (of_number_holds (value c)) as Hv. set (v := real (value c)) in *.
    assert (Hu : holds A (subtract A one (of_number (value c))) (1 - v)) by follow.
    destruct at_most eqn:trivial in H.
    { unfold lower. pose proof (upper_range k m (level c)). pose proof (upper_range (m - k) m (level c)).
      destruct (side c); [apply (at_most_holds A _ _ (1 - v) 0) in trivial
                         | apply (at_most_holds A _ _ v 0) in trivial]; follow; lra. }
    destruct (weigh (prior c)) as [w |] eqn:Hw; [apply weighs in Hw | easy].
    pose proof (multiply_holds A _ _ _ _ (of_number_holds (delta c)) (of_fraction_holds (share c))) as allowed.
    pose proof (multiply_holds A _ _ _ _ allowed Hw) as Hd. fold (level c) in Hd. rewrite <- Hm in H.
    destruct (side c).
    - rewrite <- (Z2Nat.id (most c)) in H by lia. apply (limit_at_most_is_right _ _ _ _ _ _ _ _ _ Hv Hu Hd) in H.
      pose proof (upper_rises k (Z.to_nat (most c)) m (level c) ltac:(lia)). lra.
    - rewrite <- (Z2Nat.id (_ - _)) in H by lia. replace v with (1 - (1 - v)) in Hv by ring.
      apply (limit_at_most_is_right _ _ _ _ _ _ _ _ _ Hu Hv Hd) in H. unfold lower.
      pose proof (upper_rises (m - k) (Z.to_nat (Z.of_nat m - fewest c)) m (level c) ltac:(lia)). lra.
  Qed.
End AnyArithmetic.

(** * Priors *)

Definition rational_weight (A : arithmetic) (w : weight) : option A :=
  match w with
  | Holdout | Nats (Qmake 0 _) => Some (whole A 1)
  | Prior p => Some (of_number A p)
  | Bits (Qmake b 1) => Some (power A (whole A 2) (- b))
  | _ => None
  end.

Definition any_weight (A : arithmetic) (exponential logarithm : A -> A) (w : weight) : option A :=
  match rational_weight A w, w with
  | None, Bits b => Some (exponential (multiply A (of_fraction A (- b)) (logarithm (whole A 2))))
  | None, Nats n => Some (exponential (of_fraction A (- n)))
  | known, _ => known
  end.

Lemma rational_weight_holds A w a : rational_weight A w = Some a -> holds A a (probability w).
Proof.
  destruct w as [| p | [b [| |]] | [[| |] n]]; try easy; intros [= <-]; unfold probability.
  - apply whole_holds.
  - apply of_number_holds.
  - replace (- Q2R (b # 1)) with (IZR (- b)) by (rewrite opp_IZR; unfold Q2R; simpl; field).
    rewrite <- powerRZ_Rpower by lra. apply power_holds, whole_holds.
  - unfold Q2R. simpl. rewrite Rmult_0_l, Ropp_0, exp_0. apply whole_holds.
Qed.

Lemma any_weight_holds A exponential logarithm :
  (forall a x, holds A a x -> holds A (exponential a) (exp x)) ->
  (forall a x, holds A a x -> holds A (logarithm a) (ln x)) ->
  forall w a, any_weight A exponential logarithm w = Some a -> holds A a (probability w).
Proof.
  intros Hexp Hln w a. unfold any_weight. destruct rational_weight eqn:E; [rewrite <- E; apply rational_weight_holds |].
  destruct w; try easy; intros [= <-]; apply Hexp; rewrite <- Q2R_opp.
  - apply multiply_holds; [apply of_fraction_holds | apply Hln, whole_holds].
  - apply of_fraction_holds.
Qed.

(** * The checks *)

(** How to compute. This is only advice: whatever it is, no false claim passes. *)
Inductive method := Floats (bits : positive) | Fractions.

Definition check (how : method) (below above : N) (c : claim) : bool :=
  (0 <=? fewest c)%Z && (fewest c <=? most c)%Z && (most c <=? examples c)%Z &&
  match how with
  | Floats bits => decide (of_bits bits) (any_weight _ (exponential bits) (logarithm bits)) below above c
  | Fractions => decide exact_fractions (rational_weight _) below above c
  end.

Theorem check_is_right how below above c : check how below above c = true -> safe c.
Proof.
  intros [counts H]%andb_true_iff. destruct how as [bits |]; refine (decide_is_right _ _ _ _ _ _ _ H); clear H; try lia.
  - exact (any_weight_holds _ _ _ (exponential_holds bits) (logarithm_holds bits)).
  - apply rational_weight_holds.
Qed.

Definition check_printed (c : claim) (f : form) (digits : number) : bool :=
  let A := exact_fractions in
  let v := of_number A (value c) in
  let shown := match f with
               | ErrorPercent => multiply A (whole A 100) v
               | Accuracy => subtract A (whole A 1) v
               | AccuracyPercent => multiply A (whole A 100) (subtract A (whole A 1) v)
               end in
  at_most A (of_number A digits) shown && at_most A shown (of_number A digits).

Theorem check_printed_is_right c f digits : check_printed c f digits = true -> printed c f digits.
Proof.
  intros [H1 H2]%andb_true_iff.
  apply Rle_antisym; [apply (at_most_holds _ _ _ _ _ H1) | apply (at_most_holds _ _ _ _ _ H2)];
    destruct f; auto using of_number_holds, multiply_holds, subtract_holds, whole_holds.
Qed.

(** Each partial sum is reduced, or the denominators of a long table would pile up. *)
Definition check_shares (shares : list Q) : bool :=
  forallb (fun q => (0 <? Qnum q)%Z) shares && Qle_bool (fold_right Qplus' 0%Q shares) 1.

Theorem check_shares_is_right shares : check_shares shares = true -> affordable shares.
Proof.
  intros [signs total%Qle_bool_iff]%andb_true_iff. split.
  - apply Forall_forall. intros q H. apply (proj1 (forallb_forall _ _) signs) in H. unfold Qlt. simpl. lia.
  - enough (E : fold_right Qplus' 0%Q shares == fold_right Qplus 0%Q shares) by now rewrite <- E.
    clear. induction shares as [| q shares IH]; [easy |]. cbn [fold_right]. now rewrite Qplus'_correct, IH.
Qed.
