// Small models read Chinese badly and slowly, and a site's names are in Latin letters. So a request is put into English
// word by word. What is not in the glossary stays as it is, and counts as an unknown word.

import { MONTHS } from '../../language/words.ts';

/** `english: 词 词`. Of the words joined by `|`, the one that the site's names use is taken. */
const GLOSSARY = `
  lobby|foyer|hall: 大厅 大堂 门厅; reception: 前台 接待处 接待区; office: 办公室 办公区; lab|laboratory: 实验室;
  meeting|conference|boardroom: 会议室; boardroom: 董事会议室; library: 图书馆 图书室 阅览室; gym|gymnasium|sports: 体育馆 健身房;
  cafeteria|canteen|cafe|restaurant|dining: 食堂 餐厅 咖啡厅; kitchen: 厨房; warehouse|storage|storeroom: 仓库 库房 储藏室;
  server|data: 机房 服务器机房 服务器室 数据中心; classroom|class: 教室; corridor|hallway: 走廊; workshop: 车间; basement: 地下室;
  garage|parking: 车库 停车场; pool: 游泳池 泳池; staff: 员工室 教师休息室 员工休息室; lounge: 休息室; auditorium: 礼堂 报告厅;
  ward: 病房; pharmacy: 药房; bedroom: 卧室; living: 客厅; atrium: 中庭; roof: 屋顶 楼顶; archive: 档案室; studio: 工作室; core: 核心区;
  showroom|gallery: 展厅; shop|retail: 商店; east: 东 东侧 东边; west: 西 西侧 西边; south: 南 南侧 南边; north: 北 北侧 北边; wing: 翼 翼楼;
  zone: 区 区域 分区; room: 房间 室 房 屋; floor: 楼层 层 楼; building: 大楼 整栋楼 全楼 建筑 楼里 全站; main: 总; main meter: 总表 总电表;
  meter: 电表; grid: 电网 市电; ahu: 空调机组 空调箱 空气处理机组 新风机组; chiller: 冷机 冷水机组 冷水机 制冷机 冷冻机; boiler: 锅炉;
  pump: 水泵 泵; fan: 风机 风扇; damper: 风阀; valve: 阀门 水阀 阀; battery: 电池 储能; solar: 光伏 太阳能; inverter: 逆变器;
  charger: 充电桩 充电器; generator: 发电机; transformer: 变压器; breaker: 断路器; feeder: 馈线; heat pump: 热泵; lights: 灯 照明 灯光;
  compressor: 空压机 压缩机; control room: 控制室 中控室; tower: 冷却塔; exhaust: 排风 排气; outdoor air: 新风; door: 门; window: 窗 窗户; ups: 不间断电源;
  level: 液位 水位; fuel: 燃油 油量; oil temperature: 油温; winding: 绕组; gas: 燃气 天然气; water: 水; fridge|freezer: 冰箱 冷柜 冷库; heater: 加热器 热水器;
  spa: 水疗; bar: 酒吧; laundry: 洗衣房; ballroom: 宴会厅; suite|room: 套房 客房; waiting: 候诊室 等候室; toilet|restroom|bathroom: 卫生间 洗手间 厕所 浴室;
  science: 科学; computer: 计算机 电脑; music: 音乐; art: 美术; ac: 空调; export: 上网 反送; active: 有功; irradiance: 辐照度 辐照; duct: 风管;
  thermostat: 温控器; filter: 过滤器 滤网; sensor: 传感器; devices: 设备; points: 点位 测点; system: 系统 网关; tank: 水箱;
  temperature: 温度 室温 气温 水温; what temperature: 多少度 几度; humidity: 湿度; co2: 二氧化碳 空气质量; pressure: 压力 静压; dp: 压差;
  power: 功率; load: 负荷 负载 负载率; demand: 需量 用电需求 需求; energy: 用电量 耗电量 能耗 电能 电耗 发电量; usage: 用电 耗电 发电 电; how much energy: 多少电 多少度电 几度电;
  charge: 剩多少电量 还剩多少电量 还有多少电量 电量 剩多少电 还剩多少电 还有多少电; soc: 荷电状态 剩余电量; voltage: 电压; amps: 电流; frequency: 频率; power factor: 功率因数; speed: 转速 速度; wind speed: 风速;
  airflow: 风量; flow: 流量; position: 开度; outdoor: 室外 户外 外面; supply: 送风 供水 出水; return: 回风 回水; chilled water: 冷冻水;
  hot water: 热水; anyone: 有人 有没有人; people: 人 人数; setpoint: 设定值 设定点 设定温度 温度设定 设置温度 目标温度 设定; weather: 天气;
  heating: 供暖 制热 采暖 暖气 加热 供热; cooling: 制冷 冷气 供冷; mode: 模式; reactive: 无功; phase: 相;
  set to: 弄到 弄成 变成 设在 调在 保持在 控制在 设为 设成 设到 设置为 设置成 设置到 设定为 设定到 设定成 设定在 调到 调成 调为 调至 调整到 调整为 调节到 改成 改为 改到 开到; set: 设置 调整 调节 调;
  raise to: 升温到 加热到 提升到 上调到 升到 升至 调高到 提高到 升高到; lower to: 降温到 下调到 降到 降至 调低到 降低到; limit to: 限制在 限制到 限制为;
  raise by: 升温 调升 调大 加大 提升 调高 提高 升高 上调 增加 加 升; lower by: 降温 调小 减小 调低 降低 下调 减少 减 降; turn on: 打开 开启 启动 启用 开; turn off: 关闭 关掉 关上 停止 停掉 停用 关 停;
  release: 释放 取消 解除 撤销; back to auto: 恢复自动控制 恢复自动模式 切回自动 恢复自动 恢复默认 恢复正常 改回自动 交还; override: 手动 覆盖 强制 手动设定 手动控制; for: 时长 为期 保持 持续 维持; until: 直到;
  why: 为什么 为啥 为何 怎么 原因 怎么回事; who: 谁; which: 哪个 哪一个 哪间 哪些 哪台 哪; where: 哪里 哪儿; what: 多少 什么 是多少 几; when: 什么时候 几点 何时;
  how is: 怎么样 如何 怎样; any: 有没有 有无 是否有; is: 是否 是不是; show: 查看 查询 显示 看看 看一下 查一下 告诉我 查; list: 列出 有哪些; its: 它的 其; it: 它 那里;
  and: 和 与 跟 及 以及 并且 并; or: 还是 或者 或; then: 然后 再; also: 另外 还有; than: 比; compare: 比较 对比 相比; difference: 差 相差 差多少 差值; temperature difference: 温差;
  highest: 最高 最大 最多; peak: 峰值 高峰 尖峰; lowest: 最低 最小 最少; coldest: 最冷 最凉; warmest: 最热 最暖 最暖和; average: 平均 均值 平均值;
  total: 一共 总共 累计 合计; trend: 趋势 走势 曲线 变化 历史; higher: 高 更高 高于 超过 大 更大; lower: 低 更低 低于 小; more: 多 更多; less: 少 更少;
  cold: 冷 凉; hot: 热; warm: 暖和 暖; warmer: 更热 更暖 更暖和; colder: 更冷; stuffy: 闷; too: 太 这么 那么 很; comfortable: 舒适 舒服; not: 不 没 没有; do not: 不要 别 不用 不许 请勿 不必;
  alarms: 报警 告警 警报; fault: 故障; problem: 问题 异常; offline: 离线 掉线 断线; online: 在线; status: 状态 状况 情况; ok: 正常; running: 运行 在运行 开着 运转; off: 关着;
  limits: 限值 上限 下限 上下限 范围 限制; allowed: 允许; can: 能 可以; changed: 改了 修改 改过 调过 调了 动了 动过 改动 变更 更改; log: 记录 日志; controls: 控制; comms: 通讯 通信;
  at: 达到 到达; out of range: 不达标 超标 超出范围; used: 耗了 耗 用了 消耗 消耗了 用; generated: 发了; left: 剩 还剩 剩余; all: 所有 全部 每个 各; if: 如果 假如 要是; will: 会 将会; forecast: 预报 预测; except: 除了; acknowledge: 确认;
  now: 现在 目前 当前 此刻 实时; today: 今天 今日; yesterday: 昨天 昨日; the day before yesterday: 前天; last night: 昨晚 昨夜 昨天晚上 昨天夜里;
  this morning: 今早 今天早上 今天上午; tonight: 今晚; tomorrow: 明天 明早 后天; later: 以后 之后 稍后 后; every day: 每天; this week: 本周 这周 这个星期 这星期;
  last week: 上周 上个星期 上星期; next week: 下周; weekend: 周末; last weekend: 上周末; this month: 本月 这个月; last month: 上个月 上月; this year: 今年; past: 过去 最近 近;
  morning: 早上 上午; afternoon: 下午; evening: 晚上; noon: 中午; monday: 周一 星期一; tuesday: 周二 星期二; wednesday: 周三 星期三; thursday: 周四 星期四;
  friday: 周五 星期五; saturday: 周六 星期六; sunday: 周日 周天 星期天 星期日; last monday: 上周一; last tuesday: 上周二; last wednesday: 上周三;
  last thursday: 上周四; last friday: 上周五; hours: 小时 个小时 钟头 个钟头; 30 minutes: 半小时 半个小时; minutes: 分钟; days: 天; weeks: 周 星期 个星期; months: 个月;
  degrees: 度; °c: 摄氏度; °f: 华氏度; a: 安 安培; kw: 千瓦; to: 到 至; a bit: 一点 一些 有点; thanks: 谢谢; hello: 你好; ?: 吗; ,: 、; .: 。;
  : 台 间 所 大概 大约 左右 具体 到底 究竟 出现 发生 进行 一次 次 总是 老是 正在 来 能否 的 了 把 将 请 请问 帮我 帮忙 麻烦 给我 一下 是 在 里 里面 有 都 呢 吧 啊 呀 个 号 我 我们 你 这 那 这个 那个 还 更 得 浓度 值 数值 读数 为 过 着 内 时 中 一直 已经 让 想 要 知道 下 被`;

const ENGLISH = new Map(
  GLOSSARY.split(';').flatMap((entry) => {
    const [english = '', words = ''] = entry.split(':');
    return words
      .trim()
      .split(/\s+/)
      .map((word): [string, string] => [word, english.trim()]);
  }),
);
const WORD = new RegExp([...ENGLISH.keys()].sort((a, b) => b.length - a.length).join('|'), 'g');

/** The traditional forms of the glossary's commonest characters, each before its simplified one. */
const SIMPLIFIED = new Map(
  `溫温 濕湿 設设 調调 為为 廳厅 辦办 會会 議议 實实 驗验 圖图 書书 館馆 體体 廚厨 機机 區区 間间 樓楼 層层 電电 壓压 頻频 風风 閥阀 燈灯 鍋锅 爐炉
  熱热 涼凉 開开 關关 閉闭 啟启 動动 現现 麼么 嗎吗 誰谁 個个 幾几 時时 鐘钟 週周 報报 狀状 態态 統统 備备 離离 線线 負负 載载 總总 號号 請请 幫帮
  華华 攝摄 氣气 續续 復复 點点 這这 裡里 過过 沒没 別别 兩两 發发 節节`
    .split(/\s+/)
    .map((pair) => [pair.charAt(0), pair.charAt(1)]),
);

const DIGITS = '零一二三四五六七八九';
/** A numeral before something that is counted. In 一下 and 周一 it is part of a word. */
const NUMERAL =
  /(?<![周期哪]|[上下这]周)[零一二两三四五六七八九十百]+(?:点[零一二三四五六七八九](?=度|个|摄))?(?=度|摄氏|华氏|个半?小时|个?钟头|小时|分钟|天|周|个月|个星期|号|区|楼|层|月|日|安|千瓦|%|(?<=[上下]午.+|[早晚]上.+)点)|(?<=百分之|区域|房间|[到为成至])[零一二两三四五六七八九十百]+(?![下点些])/g;
const PLACES =
  'room|zone|floor|ahu|chiller|boiler|pump|meter|transformer|feeder|inverter|charger|generator|breaker|phase';

export function isChinese(text: string): boolean {
  return /\p{Script=Han}/u.test(text);
}

export function gloss(text: string, isName: (word: string) => boolean): string {
  if (!isChinese(text)) return text;
  return (
    text
      .replace(/./gu, (character) => SIMPLIFIED.get(character) ?? character)
      .replace(/^(?:你|请问)?(?:能不能|可不可以|能否|能|可以)(?=帮|把|将)(.*?)吗?\??$/, 'please $1')
      .replace(/(?<=^|[,?。])([^,?。]*[了过着](?:吗|没有?))/g, 'is $1')
      .replace(/([冷热高低开关])不\1/g, '是否$1')
      .replace(/(\d+)号[和与跟](\d+)号/g, '$1和$2号')
      .replace(/([哪吗][^,]*|多少),(?=[^,]*(?:多少|几度|为什么|谁))/g, '$1? ')
      .replace(NUMERAL, inDigits)
      // These tell how things are, and order nothing.
      .replace(/(现在|目前|只有|有|才|都)(?=[\d.]+度)/g, ' is ')
      .replace(/已经|刚才|刚刚|(?=[升降到][^,把]*\d度了(?!吗))/g, ' was ')
      .replace(/百分之([\d.]+)/g, '$1%')
      .replace(/华氏([\d.]+)度/g, '$1°f')
      .replace(/零下(?=\d)/g, '-')
      .replace(/(\d+)个半(?=小时)/g, '$1.5')
      .replace(/(\d+)度半/g, '$1.5度')
      .replace(/半度/g, '0.5度')
      .replace(/(\d+)月(\d+)[日号]/g, (_, month: string, day: string) => ` ${MONTHS[Number(month) - 1]} ${day} `)
      .replace(/(到)?(早上|上午|凌晨|下午|晚上)?(\d+)点(半|\d+)?[分钟]?/g, (_, until, half = '', hour, rest = '00') => {
        const suffix = /下午|晚上/.test(half) ? 'pm' : half && 'am';
        return ` ${until ? 'until' : 'at'} ${hour}:${rest === '半' ? 30 : rest.padStart(2, '0')}${suffix} `;
      })
      .replace(/^(?:那么?)?(.{1,8})呢[??]?$/, 'what about $1')
      .replace(/(\d+)号/g, '#$1# ')
      .replace(WORD, (word) => {
        const choices = ENGLISH.get(word)?.split('|') ?? [];
        return ` ${choices.find(isName) ?? choices[0]} `;
      })
      .replace(/ +/g, ' ')
      .replace(/#(\d+)# (\S+)/g, '$2 $1')
      .replace(new RegExp(`(?<!(?:${PLACES}) |[\\w.])(\\d+) (${PLACES})\\b`, 'g'), '$2 $1')
  );
}

function inDigits(numeral: string): string {
  const [whole = '', fraction] = numeral.replaceAll('两', '二').split('点');
  let [total, pending] = [0, 0];
  for (const character of whole) {
    const unit = { 十: 10, 百: 100 }[character];
    if (unit) [total, pending] = [total + (pending || 1) * unit, 0];
    else pending = 10 * pending + DIGITS.indexOf(character);
  }
  return `${total + pending}${fraction ? `.${DIGITS.indexOf(fraction)}` : ''}`;
}
