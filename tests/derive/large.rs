//! Charts at sizes far above real use.

use std::time::Duration;

use fsm_core::prelude::*;
use fsm_core::testing::FsmTest;
use fsm_core::testing::Logged::{Enter, Exit, Update};

use crate::names;

macro_rules! thousand {
    ($($name:ident)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
        #[fsm(message = (), state = ())]
        enum Wide {
            #[fsm(history, after(Duration::from_millis(20) => Hub))]
            Hub,
            $(#[fsm(parent = Hub, on(() => Bmk))] $name,)*
        }
    };
}

thousand! {
    Aaa Aab Aac Aad Aae Aaf Aag Aah Aai Aaj Aak Aal Aam Aan Aao Aap Aaq Aar Aas Aat Aau Aav Aaw Aax
    Aay Aaz Aba Abb Abc Abd Abe Abf Abg Abh Abi Abj Abk Abl Abm Abn Abo Abp Abq Abr Abs Abt Abu Abv
    Abw Abx Aby Abz Aca Acb Acc Acd Ace Acf Acg Ach Aci Acj Ack Acl Acm Acn Aco Acp Acq Acr Acs Act
    Acu Acv Acw Acx Acy Acz Ada Adb Adc Add Ade Adf Adg Adh Adi Adj Adk Adl Adm Adn Ado Adp Adq Adr
    Ads Adt Adu Adv Adw Adx Ady Adz Aea Aeb Aec Aed Aee Aef Aeg Aeh Aei Aej Aek Ael Aem Aen Aeo Aep
    Aeq Aer Aes Aet Aeu Aev Aew Aex Aey Aez Afa Afb Afc Afd Afe Aff Afg Afh Afi Afj Afk Afl Afm Afn
    Afo Afp Afq Afr Afs Aft Afu Afv Afw Afx Afy Afz Aga Agb Agc Agd Age Agf Agg Agh Agi Agj Agk Agl
    Agm Agn Ago Agp Agq Agr Ags Agt Agu Agv Agw Agx Agy Agz Aha Ahb Ahc Ahd Ahe Ahf Ahg Ahh Ahi Ahj
    Ahk Ahl Ahm Ahn Aho Ahp Ahq Ahr Ahs Aht Ahu Ahv Ahw Ahx Ahy Ahz Aia Aib Aic Aid Aie Aif Aig Aih
    Aii Aij Aik Ail Aim Ain Aio Aip Aiq Air Ais Ait Aiu Aiv Aiw Aix Aiy Aiz Aja Ajb Ajc Ajd Aje Ajf
    Ajg Ajh Aji Ajj Ajk Ajl Ajm Ajn Ajo Ajp Ajq Ajr Ajs Ajt Aju Ajv Ajw Ajx Ajy Ajz Aka Akb Akc Akd
    Ake Akf Akg Akh Aki Akj Akk Akl Akm Akn Ako Akp Akq Akr Aks Akt Aku Akv Akw Akx Aky Akz Ala Alb
    Alc Ald Ale Alf Alg Alh Ali Alj Alk All Alm Aln Alo Alp Alq Alr Als Alt Alu Alv Alw Alx Aly Alz
    Ama Amb Amc Amd Ame Amf Amg Amh Ami Amj Amk Aml Amm Amn Amo Amp Amq Amr Ams Amt Amu Amv Amw Amx
    Amy Amz Ana Anb Anc And Ane Anf Ang Anh Ani Anj Ank Anl Anm Ann Ano Anp Anq Anr Ans Ant Anu Anv
    Anw Anx Any Anz Aoa Aob Aoc Aod Aoe Aof Aog Aoh Aoi Aoj Aok Aol Aom Aon Aoo Aop Aoq Aor Aos Aot
    Aou Aov Aow Aox Aoy Aoz Apa Apb Apc Apd Ape Apf Apg Aph Api Apj Apk Apl Apm Apn Apo App Apq Apr
    Aps Apt Apu Apv Apw Apx Apy Apz Aqa Aqb Aqc Aqd Aqe Aqf Aqg Aqh Aqi Aqj Aqk Aql Aqm Aqn Aqo Aqp
    Aqq Aqr Aqs Aqt Aqu Aqv Aqw Aqx Aqy Aqz Ara Arb Arc Ard Are Arf Arg Arh Ari Arj Ark Arl Arm Arn
    Aro Arp Arq Arr Ars Art Aru Arv Arw Arx Ary Arz Asa Asb Asc Asd Ase Asf Asg Ash Asi Asj Ask Asl
    Asm Asn Aso Asp Asq Asr Ass Ast Asu Asv Asw Asx Asy Asz Ata Atb Atc Atd Ate Atf Atg Ath Ati Atj
    Atk Atl Atm Atn Ato Atp Atq Atr Ats Att Atu Atv Atw Atx Aty Atz Aua Aub Auc Aud Aue Auf Aug Auh
    Aui Auj Auk Aul Aum Aun Auo Aup Auq Aur Aus Aut Auu Auv Auw Aux Auy Auz Ava Avb Avc Avd Ave Avf
    Avg Avh Avi Avj Avk Avl Avm Avn Avo Avp Avq Avr Avs Avt Avu Avv Avw Avx Avy Avz Awa Awb Awc Awd
    Awe Awf Awg Awh Awi Awj Awk Awl Awm Awn Awo Awp Awq Awr Aws Awt Awu Awv Aww Awx Awy Awz Axa Axb
    Axc Axd Axe Axf Axg Axh Axi Axj Axk Axl Axm Axn Axo Axp Axq Axr Axs Axt Axu Axv Axw Axx Axy Axz
    Aya Ayb Ayc Ayd Aye Ayf Ayg Ayh Ayi Ayj Ayk Ayl Aym Ayn Ayo Ayp Ayq Ayr Ays Ayt Ayu Ayv Ayw Ayx
    Ayy Ayz Aza Azb Azc Azd Aze Azf Azg Azh Azi Azj Azk Azl Azm Azn Azo Azp Azq Azr Azs Azt Azu Azv
    Azw Azx Azy Azz Baa Bab Bac Bad Bae Baf Bag Bah Bai Baj Bak Bal Bam Ban Bao Bap Baq Bar Bas Bat
    Bau Bav Baw Bax Bay Baz Bba Bbb Bbc Bbd Bbe Bbf Bbg Bbh Bbi Bbj Bbk Bbl Bbm Bbn Bbo Bbp Bbq Bbr
    Bbs Bbt Bbu Bbv Bbw Bbx Bby Bbz Bca Bcb Bcc Bcd Bce Bcf Bcg Bch Bci Bcj Bck Bcl Bcm Bcn Bco Bcp
    Bcq Bcr Bcs Bct Bcu Bcv Bcw Bcx Bcy Bcz Bda Bdb Bdc Bdd Bde Bdf Bdg Bdh Bdi Bdj Bdk Bdl Bdm Bdn
    Bdo Bdp Bdq Bdr Bds Bdt Bdu Bdv Bdw Bdx Bdy Bdz Bea Beb Bec Bed Bee Bef Beg Beh Bei Bej Bek Bel
    Bem Ben Beo Bep Beq Ber Bes Bet Beu Bev Bew Bex Bey Bez Bfa Bfb Bfc Bfd Bfe Bff Bfg Bfh Bfi Bfj
    Bfk Bfl Bfm Bfn Bfo Bfp Bfq Bfr Bfs Bft Bfu Bfv Bfw Bfx Bfy Bfz Bga Bgb Bgc Bgd Bge Bgf Bgg Bgh
    Bgi Bgj Bgk Bgl Bgm Bgn Bgo Bgp Bgq Bgr Bgs Bgt Bgu Bgv Bgw Bgx Bgy Bgz Bha Bhb Bhc Bhd Bhe Bhf
    Bhg Bhh Bhi Bhj Bhk Bhl Bhm Bhn Bho Bhp Bhq Bhr Bhs Bht Bhu Bhv Bhw Bhx Bhy Bhz Bia Bib Bic Bid
    Bie Bif Big Bih Bii Bij Bik Bil Bim Bin Bio Bip Biq Bir Bis Bit Biu Biv Biw Bix Biy Biz Bja Bjb
    Bjc Bjd Bje Bjf Bjg Bjh Bji Bjj Bjk Bjl Bjm Bjn Bjo Bjp Bjq Bjr Bjs Bjt Bju Bjv Bjw Bjx Bjy Bjz
    Bka Bkb Bkc Bkd Bke Bkf Bkg Bkh Bki Bkj Bkk Bkl Bkm Bkn Bko Bkp Bkq Bkr Bks Bkt Bku Bkv Bkw Bkx
    Bky Bkz Bla Blb Blc Bld Ble Blf Blg Blh Bli Blj Blk Bll Blm Bln Blo Blp Blq Blr Bls Blt Blu Blv
    Blw Blx Bly Blz Bma Bmb Bmc Bmd Bme Bmf Bmg Bmh Bmi Bmj Bmk
}

#[test]
fn a_thousand_variants() {
    let names = names::<Wide>();
    assert_eq!((names.len(), names[999].as_str()), (1000, "Bmk"));
    let mut test = FsmTest::new(FsmManager::<Wide>::new(), ());
    test.start().assert_state(Wide::Aaa).send(()).ticks(2).assert_active([Wide::Hub, Wide::Bmk]);
}

#[test]
fn a_hundred_levels() {
    macro_rules! nest {
        ($($parent:ident)*; $($child:ident)*) => {
            #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
            #[fsm(state = ())]
            enum Deep { S0, $(#[fsm(parent = $parent)] $child,)* }
        };
    }
    nest! {
        S0 S1 S2 S3 S4 S5 S6 S7 S8 S9 S10 S11 S12 S13 S14 S15 S16 S17
        S18 S19 S20 S21 S22 S23 S24 S25 S26 S27 S28 S29 S30 S31 S32 S33 S34 S35
        S36 S37 S38 S39 S40 S41 S42 S43 S44 S45 S46 S47 S48 S49 S50 S51 S52 S53
        S54 S55 S56 S57 S58 S59 S60 S61 S62 S63 S64 S65 S66 S67 S68 S69 S70 S71
        S72 S73 S74 S75 S76 S77 S78 S79 S80 S81 S82 S83 S84 S85 S86 S87 S88 S89
        S90 S91 S92 S93 S94 S95 S96 S97 S98;
        S1 S2 S3 S4 S5 S6 S7 S8 S9 S10 S11 S12 S13 S14 S15 S16 S17 S18
        S19 S20 S21 S22 S23 S24 S25 S26 S27 S28 S29 S30 S31 S32 S33 S34 S35 S36
        S37 S38 S39 S40 S41 S42 S43 S44 S45 S46 S47 S48 S49 S50 S51 S52 S53 S54
        S55 S56 S57 S58 S59 S60 S61 S62 S63 S64 S65 S66 S67 S68 S69 S70 S71 S72
        S73 S74 S75 S76 S77 S78 S79 S80 S81 S82 S83 S84 S85 S86 S87 S88 S89 S90
        S91 S92 S93 S94 S95 S96 S97 S98 S99
    }
    let mut test = FsmTest::new(FsmManager::<Deep>::new(), ());
    assert_eq!(test.start().assert_state(Deep::S99).tick().send(()).log().len(), 300);
}

/// The derive writes out the walks of such charts, so these are the deepest and the longest that it writes.
#[test]
fn sixty_four_levels_and_as_many_layers() {
    macro_rules! charts {
        ($($parent:ident)*; $($child:ident)*) => {
            #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
            #[fsm(state = ())]
            enum Deep { #[fsm(when(|(), fsm| fsm.is_in(Deep::S62) => Side))] S0, $(#[fsm(parent = $parent)] $child,)* #[fsm(when(|()| true => S0))] Side }

            #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
            #[fsm(parallel, state = ())]
            enum Layers { S0, $($child,)* Side }
        };
    }
    charts! {
        S0 S1 S2 S3 S4 S5 S6 S7 S8 S9 S10 S11 S12 S13 S14 S15 S16 S17 S18 S19 S20
        S21 S22 S23 S24 S25 S26 S27 S28 S29 S30 S31 S32 S33 S34 S35 S36 S37 S38 S39 S40 S41
        S42 S43 S44 S45 S46 S47 S48 S49 S50 S51 S52 S53 S54 S55 S56 S57 S58 S59 S60 S61;
        S1 S2 S3 S4 S5 S6 S7 S8 S9 S10 S11 S12 S13 S14 S15 S16 S17 S18 S19 S20 S21
        S22 S23 S24 S25 S26 S27 S28 S29 S30 S31 S32 S33 S34 S35 S36 S37 S38 S39 S40 S41 S42
        S43 S44 S45 S46 S47 S48 S49 S50 S51 S52 S53 S54 S55 S56 S57 S58 S59 S60 S61 S62
    }
    let mut deep = FsmTest::new(FsmManager::<Deep>::new(), ());
    let path: Vec<_> = deep.start().fsm().active_states().collect();
    let enters = || path.iter().map(|&state| Enter(state));
    let leave =
        std::iter::once(Update(Deep::S0)).chain(path.iter().rev().map(|&state| Exit(state)));
    let visit = [Enter(Deep::Side), Update(Deep::Side), Exit(Deep::Side)];
    assert_eq!(path.len(), 63);
    assert_eq!(
        deep.ticks(2).log(),
        enters().chain(leave).chain(visit).chain(enters()).collect::<Vec<_>>()
    );

    let mut layers = FsmTest::new(FsmManager::<Layers>::new(), ());
    let all: Vec<_> = layers.fsm().chart().states().collect();
    let log = all.iter().map(|&state| Enter(state)).chain(all.iter().map(|&state| Update(state)));
    assert_eq!(layers.start().tick().log(), log.collect::<Vec<_>>());
}
